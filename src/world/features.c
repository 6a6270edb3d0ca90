// Searching outward for the nearest biome or structure.
#include "base/text.h"
#include "terrain/flora/structures.h"
#include "world/search.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>
#include <terrane/find.h>

struct search {
    trn_search asked;
    struct flora_work work;
    trn_error *error;
    bool has_found;
};

static bool is_in_world(int64_t x, int64_t z) {
    return x >= -TRN_HORIZONTAL_LIMIT && x < TRN_HORIZONTAL_LIMIT && z >= -TRN_HORIZONTAL_LIMIT &&
           z < TRN_HORIZONTAL_LIMIT;
}

static bool search_begin(struct search *search, trn_world *world, const trn_search *asked,
                         trn_error *error) {
    *search = (struct search){.work = {&world->generator}, .error = error};
    if (!search_read(&search->asked, asked, error)) {
        return false;
    }
    search->work.scratch = jobs_enter(world->generator.jobs);
    return search->work.scratch || error_out_of_memory(error);
}

static bool search_end(struct search *search, bool ok, const char *name) {
    jobs_leave(search->work.generator->jobs, search->work.scratch);
    if (ok && !search->has_found) {
        return error_set(search->error, TRN_NOT_FOUND,
                         "found no %s within %lld blocks of %lld,%lld", name,
                         (long long)search->asked.radius, (long long)search->asked.x,
                         (long long)search->asked.z);
    }
    return ok;
}

static int64_t distance_squared(const struct search *search, int64_t x, int64_t z) {
    x -= search->asked.x;
    z -= search->asked.z;
    return x * x + z * z;
}

static bool is_in_range(const struct search *search, int64_t x, int64_t z) {
    return is_in_world(x, z) &&
           distance_squared(search, x, z) <= search->asked.radius * search->asked.radius;
}

// A place to look at more closely.
struct lead {
    int64_t distance_squared, x, z;
};

static int compare_leads(const void *left, const void *right) {
    const struct lead *a = left;
    const struct lead *b = right;
    int64_t order = a->distance_squared - b->distance_squared;
    order = order ? order : a->z - b->z;
    order = order ? order : a->x - b->x;
    return (order > 0) - (order < 0);
}

// How many of `side` x `side` rough samples around a place lie in one of the biomes. -1 when out of
// memory.
static int count_around(const struct search *search, struct lead lead, int side, int step,
                        const struct biome_set *biomes) {
    struct arena *scratch = search->work.scratch;
    struct arena_mark mark = arena_mark(scratch);
    int64_t half = (int64_t)(side / 2) * step;
    trn_grid grid = {lead.x - half, 0, lead.z - half, side, 1, side, step};
    const struct columns *columns =
        columns_sample(search->work.generator, grid, WATER_ROUGH, scratch);
    int count = columns ? 0 : -1;
    for (int i = 0; columns && i < side * side; i++) {
        count += biome_set_has(biomes, columns->biome[i]);
    }
    arena_rewind(scratch, mark);
    return count;
}

// ---- Biomes: square grids of rough samples, each twice as wide as the last.

enum { GRID_SIDE = 128, FIRST_STEP = 2, EXACT_LOOKS = 24, MARGIN_SIDE = 7 };

static bool look_at_column(struct search *search, struct lead lead, int biome,
                           trn_position *found) {
    struct tile tile;
    bool ok = tile_get(search->work.generator, chunk_of(lead.x), chunk_of(lead.z), &tile,
                       search->work.scratch);
    int column = tile_index(within_chunk(lead.x), within_chunk(lead.z));
    if (ok && tile.columns->biome[column] == biome) {
        *found = (trn_position){lead.x, tile.surface.top[column], lead.z};
        search->has_found = true;
    }
    tile_release(&tile);
    return ok;
}

// Tries the leads in turn. An exact look may have to solve a watershed, so there are few of them.
static bool follow_leads(struct search *search, const struct lead *leads, int count, int biome,
                         trn_position *found) {
    struct biome_set only = {0};
    only.bits[biome / 64] = UINT64_C(1) << (biome % 64);
    int step = (search->asked.margin + 2) / (MARGIN_SIDE / 2);
    for (int i = 0, looks = 0; i < count && looks < EXACT_LOOKS && !search->has_found; i++) {
        int alike = step ? count_around(search, leads[i], MARGIN_SIDE, step, &only) : INT16_MAX;
        if (alike < 0) {
            return false;
        }
        if (5 * alike >= 4 * MARGIN_SIDE * MARGIN_SIDE) {
            looks++;
            if (!look_at_column(search, leads[i], biome, found)) {
                return false;
            }
        }
    }
    return true;
}

// Looks at the ring between the last grid's circle and this one's.
static bool search_grid(struct search *search, int step, int biome, trn_position *found) {
    int64_t outer = (int64_t)GRID_SIDE / 2 * step;
    int64_t inner = step == FIRST_STEP ? 0 : outer / 2;
    trn_grid grid = {
        search->asked.x - outer, 0, search->asked.z - outer, GRID_SIDE, 1, GRID_SIDE, step};
    struct arena *scratch = search->work.scratch;
    const struct columns *columns =
        columns_sample(search->work.generator, grid, WATER_ROUGH, scratch);
    struct lead *leads = ARENA_TAKE(scratch, struct lead, GRID_SIDE * GRID_SIDE);
    if (!columns || !leads) {
        return false;
    }
    int count = 0;
    for (int i = 0; i < GRID_SIDE * GRID_SIDE; i++) {
        int64_t x = grid.x + (int64_t)(i % GRID_SIDE) * step;
        int64_t z = grid.z + (int64_t)(i / GRID_SIDE) * step;
        int64_t squared = distance_squared(search, x, z);
        if (columns->biome[i] == biome && squared >= inner * inner && squared < outer * outer &&
            is_in_range(search, x, z)) {
            leads[count++] = (struct lead){squared, x, z};
        }
    }
    qsort(leads, (size_t)count, sizeof *leads, compare_leads);
    return follow_leads(search, leads, count, biome, found);
}

static bool search_biome(struct search *search, int biome, trn_position *found) {
    int grid_count = 1;
    while ((int64_t)GRID_SIDE / 2 * FIRST_STEP << (grid_count - 1) < search->asked.radius) {
        grid_count++;
    }
    for (int i = 0; i < grid_count && !search->has_found; i++) {
        if (!search_report(&search->asked, (double)i / grid_count, search->error)) {
            return false;
        }
        struct arena_mark mark = arena_mark(search->work.scratch);
        bool ok = search_grid(search, FIRST_STEP << i, biome, found);
        arena_rewind(search->work.scratch, mark);
        if (!ok) {
            return error_out_of_memory(search->error);
        }
    }
    return true;
}

bool trn_world_nearest_biome(trn_world *world, const char *name, const trn_search *search,
                             trn_position *found, trn_error *error) {
    if (!world || !name || !found) {
        return error_set(error, TRN_BAD_ARGUMENT, "a search needs a world, a name and a result");
    }
    const struct recipe *recipe = world->generator.recipe;
    struct suggestion suggestion = suggestion_for(name);
    for (int biome = 0; biome < recipe->biome_count; biome++) {
        if (strcmp(recipe->biomes[biome].info.name, name) == 0) {
            struct search own;
            return search_begin(&own, world, search, error) &&
                   search_end(&own, search_biome(&own, biome, found), name);
        }
        suggestion_offer(&suggestion, recipe->biomes[biome].info.name);
    }
    return error_set(error, TRN_BAD_ARGUMENT, "the recipe has no biome \"%s\"%s", name,
                     suggestion.hint);
}

// ---- Structures: circular bands of cells, each cell's try in order of distance.

struct leads {
    struct lead *items;
    size_t count, capacity;
};

// Lists the tries from `inner` up to `outer` blocks away.
static bool list_band(const struct search *search, const struct structure_kind *kind, int64_t inner,
                      int64_t outer, struct leads *leads) {
    int64_t spacing = kind->spacing;
    const trn_search *asked = &search->asked;
    int64_t last_x = floor_divide(asked->x + outer, spacing);
    int64_t last_z = floor_divide(asked->z + outer, spacing);
    for (int64_t z = floor_divide(asked->z - outer, spacing); z <= last_z; z++) {
        int64_t far_z = llabs(z * spacing - asked->z) + spacing;
        for (int64_t x = floor_divide(asked->x - outer, spacing); x <= last_x; x++) {
            int64_t west = asked->x - x * spacing;
            if (west > spacing && west * west + far_z * far_z < inner * inner) {
                x += 2 * (west / spacing) - 2; // across the hole in the band
                continue;
            }
            struct site site = structure_try(kind, x, z);
            trn_position at = site.placement.pose.anchor;
            if (!site.kind || !is_in_range(search, at.x, at.z)) {
                continue;
            }
            int64_t squared = distance_squared(search, at.x, at.z);
            if (squared < inner * inner || squared >= outer * outer) {
                continue;
            }
            leads->items = arena_reserve(search->work.scratch, leads->items, &leads->capacity,
                                         leads->count + 1, sizeof *leads->items);
            if (!leads->items) {
                return false;
            }
            leads->items[leads->count++] = (struct lead){squared, at.x, at.z};
        }
    }
    return true;
}

static bool search_band(struct search *search, int index, int64_t inner, int64_t outer,
                        trn_box *found) {
    const struct structure_kind *kind = &search->work.generator->recipe->flora->structures[index];
    struct leads leads = {0};
    if (!list_band(search, kind, inner, outer, &leads)) {
        return error_out_of_memory(search->error);
    }
    if (leads.count) {
        qsort(leads.items, leads.count, sizeof *leads.items, compare_leads);
    }
    double radius = (double)search->asked.radius;
    for (size_t i = 0; i < leads.count && !search->has_found; i++) {
        struct lead lead = leads.items[i];
        if (!search_report(&search->asked, (double)lead.distance_squared / (radius * radius),
                           search->error)) {
            return false;
        }
        // Rough samples rule out most tries at a small part of the cost.
        int alike = count_around(search, lead, 3, 48, &kind->biomes);
        struct site site = {0};
        if (alike < 0 ||
            (alike && !structure_in_cell(search->work, index, floor_divide(lead.x, kind->spacing),
                                         floor_divide(lead.z, kind->spacing), &site))) {
            return error_out_of_memory(search->error);
        }
        if (site.kind) {
            *found = site.box;
            search->has_found = true;
        }
    }
    return true;
}

static bool search_structure(struct search *search, int index, trn_box *found) {
    int64_t band = 4 * (int64_t)search->work.generator->recipe->flora->structures[index].spacing;
    bool ok = true;
    for (int64_t inner = 0; ok && inner <= search->asked.radius && !search->has_found;
         inner += band) {
        struct arena_mark mark = arena_mark(search->work.scratch);
        ok = search_band(search, index, inner, inner + band, found);
        arena_rewind(search->work.scratch, mark);
    }
    return ok;
}

const char *trn_world_structure_name(const trn_world *world, size_t index) {
    const struct flora_recipe *flora = world->generator.recipe->flora;
    return flora && index < (size_t)flora->structure_count ? flora->structures[index].name : NULL;
}

bool trn_world_nearest_structure(trn_world *world, const char *name, const trn_search *search,
                                 trn_box *found, trn_error *error) {
    if (!world || !name || !found) {
        return error_set(error, TRN_BAD_ARGUMENT, "a search needs a world, a name and a result");
    }
    struct suggestion suggestion = suggestion_for(name);
    const char *own_name;
    for (int index = 0; (own_name = trn_world_structure_name(world, (size_t)index)); index++) {
        if (strcmp(own_name, name) == 0) {
            struct search own;
            return search_begin(&own, world, search, error) &&
                   search_end(&own, search_structure(&own, index, found), name);
        }
        suggestion_offer(&suggestion, own_name);
    }
    return error_set(error, TRN_BAD_ARGUMENT, "the recipe has no structure \"%s\"%s", name,
                     suggestion.hint);
}
