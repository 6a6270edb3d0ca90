// A density above its threshold proposes rock. Unless the recipe lets it float, only the rock
// within SUPPORT_REACH steps of a column that stands on the ground is kept, counting steps through
// rock. Every block on the way is nearer still and is kept too, so nothing can float, and a tile
// needs to look no further than that reach.
#include "terrain/underground/overhang_stack.h"

// Zeroed masks, with an empty slab below the first and above the last.
static uint32_t *slabs_take(int count, struct arena *scratch) {
    uint32_t *masks = ARENA_NEW(scratch, uint32_t, (count + 2) * SLAB_STRIDE);
    return masks ? slab_of(masks, 1) : NULL;
}

struct proposal {
    const struct generator *generator;
    const struct overhang *overhang;
    const struct overhang_programs *programs;
    struct arena *scratch;
    struct footing footing;
    struct range *heights;        // of each lattice column
    struct range extent;          // of them all; empty if the overhang is not here
    int32_t *tops, *lowest_rocks; // of each column of the square
};

// Most tiles have no overhang, so the footing gets the other fields' inputs only if `where` holds.
static bool find_heights(struct proposal *proposal, const struct neighbourhood *around,
                         int margin) {
    const struct overhang_programs *programs = proposal->programs;
    struct footing *footing = &proposal->footing;
    int shift = proposal->overhang->volume.step_shift;
    proposal->extent = (struct range){INFINITY, -INFINITY};
    if (!footing_gather(around, shift, margin, programs->where_inputs, footing,
                        proposal->scratch)) {
        return false;
    }
    int count = footing->lattice.points * footing->lattice.points;
    float *where = ARENA_TAKE(proposal->scratch, float, 3 * count);
    proposal->heights = ARENA_TAKE(proposal->scratch, struct range, count);
    if (!where || !proposal->heights) {
        return false;
    }
    float *outputs[] = {where, where + count, where + 2 * count};
    struct field_arrays arrays = {.inputs = footing->inputs, .outputs = outputs};
    if (!field_run_grid(programs->where, &footing->grid, arrays, proposal->scratch)) {
        return false;
    }
    bool any = proposal->generator->skips_nothing;
    for (int i = 0; i < count; i++) {
        where[i] = biome_set_has(&proposal->overhang->biomes, footing->biome[i]) ? where[i] : 0;
        any |= where[i] > 0;
    }
    arrays.outputs++;
    if (!any ||
        !footing_gather(around, shift, margin, programs->other_inputs, footing,
                        proposal->scratch) ||
        !field_run_grid(programs->heights, &footing->grid, arrays, proposal->scratch)) {
        return !any;
    }
    for (int i = 0; i < count; i++) {
        struct range heights =
            overhang_heights(proposal->overhang, outputs[1][i], outputs[2][i], footing->top[i]);
        if (where[i] <= 0 || heights.low >= heights.high) {
            heights = (struct range){INFINITY, -INFINITY};
        }
        proposal->heights[i] = heights;
        proposal->extent.low = min_float(proposal->extent.low, heights.low);
        proposal->extent.high = max_float(proposal->extent.high, heights.high);
    }
    return true;
}

// Returns the lowest y that any column could have added.
static int gather_ground(struct proposal *proposal, const struct neighbourhood *around,
                         int margin) {
    int lowest = INT32_MAX;
    for (int z = -margin, i = 0; z < CHUNK_SIZE + margin; z++) {
        for (int x = -margin; x < CHUNK_SIZE + margin; x++, i++) {
            const struct columns *tile = neighbourhood_tile(around, x, z);
            int index = tile_index(within_chunk(x), within_chunk(z));
            proposal->tops[i] = tile->top[index];
            proposal->lowest_rocks[i] =
                max_int(tile->top[index], tile->water_top[index] + WATER_CLEARANCE);
            lowest = min_int(lowest, proposal->lowest_rocks[i]);
        }
    }
    return lowest;
}

// Outside its heights a density is mirrored under the threshold, which rounds the rock off there
// whatever the density's scale.
static void confine(const struct proposal *proposal, int y, float *values) {
    struct lattice lattice = proposal->footing.lattice;
    int count = lattice.points * lattice.points;
    float threshold = proposal->overhang->volume.bands[0].low;
    for (int layer = 0; layer < lattice.layers; layer++, values += count) {
        float height = (float)(y + (layer << lattice.shift));
        for (int i = 0; i < count; i++) {
            bool outside =
                (height < proposal->heights[i].low) | (height > proposal->heights[i].high);
            values[i] = outside ? threshold - fabsf(values[i] - threshold) : values[i];
        }
    }
}

static bool propose_rock(const struct proposal *proposal, const struct stack *stack, bool *any) {
    for (int slab = 0; slab < stack->count; slab++) {
        struct arena_mark mark = arena_mark(proposal->scratch);
        struct sampled_volume sampled;
        if (!volume_sample(proposal->generator, &proposal->programs->volume, &proposal->footing,
                           stack->first + slab, &sampled, proposal->scratch)) {
            return false;
        }
        int y = (stack->first + slab) * CHUNK_SIZE;
        confine(proposal, y, sampled.values[0]);
        uint32_t *masks = slab_of(stack->masks, slab);
        if (proposal->generator->underground->kernels->mark_volume(&sampled, masks)) {
            for (int i = 0; i < stack->size * stack->size; i++) {
                masks[i] &= ~bits_below(proposal->lowest_rocks[i] - y);
                *any |= masks[i] != 0;
            }
        }
        arena_rewind(proposal->scratch, mark);
    }
    return true;
}

// Marks the ground, and the rock that stands straight on it.
static void hold_pillars(const struct stack *stack, const int32_t *tops, uint32_t *held,
                         bool *bearing) {
    for (int slab = 0; slab < stack->count; slab++) {
        int y = (stack->first + slab) * CHUNK_SIZE;
        const uint32_t *rock = slab_of(stack->masks, slab), *below = slab_of(held, slab - 1);
        uint32_t *own = slab_of(held, slab);
        for (int i = 0; i < SUPPORT_AREA; i++) {
            uint32_t solid = rock[i] | bits_below(tops[i] - y);
            own[i] = tops[i] >= y || below[i] >> 31 ? solid & ~(solid + 1) : 0;
            bearing[i] |= rock[i] != 0;
        }
    }
}

static bool drop_unsupported(const struct proposal *proposal, const struct stack *stack,
                             bool *bearing) {
    const struct generator *generator = proposal->generator;
    uint32_t *held = slabs_take(stack->count, proposal->scratch);
    uint32_t *grown = slabs_take(stack->count, proposal->scratch);
    if (!held || !grown) {
        return false;
    }
    hold_pillars(stack, proposal->tops, held, bearing);
    bool changed = true;
    for (int step = 0; step < SUPPORT_REACH && changed; step++) {
        changed = generator->skips_nothing;
        for (int slab = 0; slab < stack->count; slab++) {
            changed |= generator->underground->kernels->spread(
                slab_of(stack->masks, slab), slab_of(held, slab), slab_of(held, slab - 1),
                slab_of(held, slab + 1), slab_of(grown, slab));
        }
        uint32_t *spare = held;
        held = grown;
        grown = spare;
    }
    for (int i = 0; i < stack->count * SLAB_STRIDE; i++) {
        stack->masks[i] &= held[i];
    }
    return true;
}

static bool may_be_near(const struct proposal *proposal, const struct neighbourhood *around) {
    bool shared = false;
    for (int i = 0; i < 9; i++) {
        const struct columns *tile = around->tiles[i / 3][i % 3].value;
        shared |= biomes_overlap(&tile->biomes, &proposal->overhang->biomes);
    }
    return proposal->generator->skips_nothing || (shared && !proposal->programs->volume.is_empty);
}

static bool fill_stack(struct proposal *proposal, const struct neighbourhood *around,
                       struct stack *stack, bool *bearing) {
    int margin = proposal->overhang->floats ? 1 : SUPPORT_REACH, size = CHUNK_SIZE + 2 * margin;
    int shift = proposal->overhang->volume.step_shift;
    if (!find_heights(proposal, around, margin)) {
        return false;
    }
    if (proposal->extent.low > proposal->extent.high) {
        return true;
    }
    proposal->tops = ARENA_TAKE(proposal->scratch, int32_t, size * size);
    proposal->lowest_rocks = ARENA_TAKE(proposal->scratch, int32_t, size * size);
    if (!proposal->tops || !proposal->lowest_rocks) {
        return false;
    }
    // Rock reaches less than one step past the last lattice point that is within the heights.
    int slack = (1 << shift) + (proposal->generator->skips_nothing ? CHUNK_SIZE : 0);
    int lowest = gather_ground(proposal, around, margin);
    int first = (int)chunk_of(max_int(floor_to_int(proposal->extent.low) - slack, lowest));
    int highest = floor_to_int(proposal->extent.high);
    int count = (int)chunk_of(highest + slack) + 1 - first;
    if (count <= 0) {
        return true;
    }
    *stack = (struct stack){
        slabs_take(count, proposal->scratch), first, count, margin, size, .tops = proposal->tops};
    bool any = false;
    if (!stack->masks || !propose_rock(proposal, stack, &any)) {
        return false;
    }
    stack->count = any ? count : 0;
    return !any || proposal->overhang->floats || drop_unsupported(proposal, stack, bearing);
}

bool overhang_stack_build(const struct stage_work *work, const struct neighbourhood *around,
                          int index, struct stack *stack, bool *bearing) {
    const struct underground *stage = work->generator->underground;
    struct proposal proposal = {.generator = work->generator,
                                .overhang = &stage->recipe->overhangs[index],
                                .programs = &stage->overhangs[index],
                                .scratch = work->scratch};
    *stack = (struct stack){0};
    bool built = !may_be_near(&proposal, around) || fill_stack(&proposal, around, stack, bearing);
    stack->overhang = (uint8_t)index;
    return built;
}
