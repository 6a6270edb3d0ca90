// Finds the nearest column of a biome, on square grids of rough samples, each twice as wide as the
// last.
#include "base/coordinates.h"
#include "base/text.h"
#include "terrain/surface.h"
#include "world/query/search.h"

#include <string.h>

enum { GRID_SIDE = 128, FIRST_STEP = 2, EXACT_LOOKS = 24, MARGIN_SIDE = 7 };

static bool look_at_column(struct search *search, struct lead lead, int biome,
                           trn_position *found) {
    struct tile tile;
    bool ok =
        tile_get(search->generator, chunk_of(lead.x), chunk_of(lead.z), &tile, search->scratch);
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
        int alike =
            step ? search_count_around(search, leads[i], MARGIN_SIDE, step, &only) : INT16_MAX;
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
    struct arena *scratch = search->scratch;
    const struct columns *columns = columns_sample(search->generator, grid, WATER_ROUGH, scratch);
    struct lead *leads = ARENA_TAKE(scratch, struct lead, GRID_SIDE * GRID_SIDE);
    if (!columns || !leads) {
        return false;
    }
    int count = 0;
    for (int i = 0; i < GRID_SIDE * GRID_SIDE; i++) {
        int64_t x = grid.x + (int64_t)(i % GRID_SIDE) * step;
        int64_t z = grid.z + (int64_t)(i / GRID_SIDE) * step;
        int64_t squared = search_distance_squared(search, x, z);
        if (columns->biome[i] == biome && squared >= inner * inner && squared < outer * outer &&
            search_reaches(search, x, z)) {
            leads[count++] = (struct lead){squared, x, z};
        }
    }
    leads_sort(leads, (size_t)count);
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
        struct arena_mark mark = arena_mark(search->scratch);
        bool ok = search_grid(search, FIRST_STEP << i, biome, found);
        arena_rewind(search->scratch, mark);
        if (!ok) {
            return generator_failure(search->generator, search->error);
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
