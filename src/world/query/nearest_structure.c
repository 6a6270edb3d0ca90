// Finds the nearest structure of a kind, in circular bands of cells, each cell's try in order of
// distance.
#include "base/text.h"
#include "terrain/flora/structures.h"
#include "world/query/search.h"

#include <stdlib.h>
#include <string.h>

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
            struct structure structure = structure_try(kind, x, z);
            trn_position at = structure.placement.pose.anchor;
            if (!structure.kind || !search_reaches(search, at.x, at.z)) {
                continue;
            }
            int64_t squared = search_distance_squared(search, at.x, at.z);
            if (squared < inner * inner || squared >= outer * outer) {
                continue;
            }
            leads->items = arena_reserve(search->scratch, leads->items, &leads->capacity,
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
    const struct structure_kind *kind = &search->generator->recipe->flora->structures[index];
    struct leads leads = {0};
    if (!list_band(search, kind, inner, outer, &leads)) {
        return generator_failure(search->generator, search->error);
    }
    leads_sort(leads.items, leads.count);
    struct stage_work work = {search->generator, search->scratch};
    double radius = (double)search->asked.radius;
    for (size_t i = 0; i < leads.count && !search->has_found; i++) {
        struct lead lead = leads.items[i];
        if (!search_report(&search->asked, (double)lead.distance_squared / (radius * radius),
                           search->error)) {
            return false;
        }
        // Rough samples rule out most tries at a small part of the cost.
        int alike = search_count_around(search, lead, 3, 48, &kind->biomes);
        struct structure structure = {0};
        if (alike < 0 ||
            (alike && !structure_in_cell(work, index, floor_divide(lead.x, kind->spacing),
                                         floor_divide(lead.z, kind->spacing), &structure))) {
            return generator_failure(search->generator, search->error);
        }
        if (structure.kind) {
            *found = structure.box;
            search->has_found = true;
        }
    }
    return true;
}

static bool search_structure(struct search *search, int index, trn_box *found) {
    int64_t band = 4 * (int64_t)search->generator->recipe->flora->structures[index].spacing;
    bool ok = true;
    for (int64_t inner = 0; ok && inner <= search->asked.radius && !search->has_found;
         inner += band) {
        struct arena_mark mark = arena_mark(search->scratch);
        ok = search_band(search, index, inner, inner + band, found);
        arena_rewind(search->scratch, mark);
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
