#include "water/watershed_set.h"

struct holding {
    const struct basins *basins;
    const trn_position *names;
    struct cache_hold *holds;
};

// Leaves alone a watershed that another thread is solving, to get on with the next.
static bool hold_unless_busy(void *context, size_t index, struct arena *scratch) {
    const struct holding *holding = context;
    if (!holding->holds[index].value) {
        holding->holds[index] =
            cache_get_unless_busy(holding->basins->watersheds, holding->names[index],
                                  &(struct basin_work){holding->basins, scratch}, scratch);
    }
    return true;
}

bool watersheds_hold(const struct basins *basins, struct plot blocks, struct watershed_set *set,
                     struct arena *scratch) {
    trn_position *names;
    int count = divides_list(basins, blocks, &names, scratch);
    *set = (struct watershed_set){
        .holds = count < 0 ? NULL : ARENA_NEW(scratch, struct cache_hold, count)};
    if (!set->holds) {
        return false;
    }
    set->count = count;
    int missing = 0;
    for (int i = 0; i < count; i++) {
        set->holds[i] = cache_peek(basins->watersheds, names[i]);
        missing += !set->holds[i].value;
    }
    struct holding holding = {basins, names, set->holds};
    if (missing > 1 &&
        !jobs_for_piece(basins->jobs, scratch, (size_t)count, hold_unless_busy, &holding)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (!set->holds[i].value) {
            set->holds[i] = cache_get(basins->watersheds, names[i],
                                      &(struct basin_work){basins, scratch}, scratch);
        }
        if (!set->holds[i].value) {
            return false;
        }
    }
    return true;
}

void watersheds_release(struct watershed_set set) {
    for (int i = 0; i < set.count; i++) {
        cache_release(set.holds[i]);
    }
}
