// A density above its threshold proposes rock. Unless the recipe lets it float, only the rock
// within SUPPORT_REACH steps of a column that stands on the ground is kept, counting steps through
// rock. Every block on the way is nearer still and is kept too, so nothing can float, and a tile
// needs to look no further than that reach.
#include "terrain/underground/overhangs.h"

#include <string.h>

enum {
    SUPPORT_AREA = SUPPORT_SIZE * SUPPORT_SIZE,
    // Slabs lie a row apart, so that spreading may read past their edges.
    SLAB_STRIDE = SUPPORT_AREA + SUPPORT_SIZE,
    ROCK_DEPTH = 1 << 20, // under every layer of soil
};

// One overhang's masks over a square of columns, for a range of chunks in y.
struct stack {
    uint32_t *masks;
    int first, count; // in chunks
    int margin, size;
    const int32_t *tops; // the heightmap's
    uint8_t overhang;
};

static uint32_t *slab_of(uint32_t *masks, int slab) {
    return masks + slab * SLAB_STRIDE;
}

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
    int shift = proposal->overhang->volume.spacing_shift;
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
        struct range heights = overhang_heights(outputs[1][i], outputs[2][i], footing->top[i]);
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
                         bool *loaded) {
    for (int slab = 0; slab < stack->count; slab++) {
        int y = (stack->first + slab) * CHUNK_SIZE;
        const uint32_t *rock = slab_of(stack->masks, slab), *below = slab_of(held, slab - 1);
        uint32_t *own = slab_of(held, slab);
        for (int i = 0; i < SUPPORT_AREA; i++) {
            uint32_t solid = rock[i] | bits_below(tops[i] - y);
            own[i] = tops[i] >= y || below[i] >> 31 ? solid & ~(solid + 1) : 0;
            loaded[i] |= rock[i] != 0;
        }
    }
}

static bool drop_unsupported(const struct proposal *proposal, const struct stack *stack,
                             bool *loaded) {
    const struct generator *generator = proposal->generator;
    uint32_t *held = slabs_take(stack->count, proposal->scratch);
    uint32_t *grown = slabs_take(stack->count, proposal->scratch);
    if (!held || !grown) {
        return false;
    }
    hold_pillars(stack, proposal->tops, held, loaded);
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

// Leaves the stack's count at 0 if the overhang adds nothing here.
static bool build_stack(struct proposal *proposal, const struct neighbourhood *around,
                        struct stack *stack, bool *loaded) {
    int margin = proposal->overhang->floats ? 1 : SUPPORT_REACH, size = CHUNK_SIZE + 2 * margin;
    int shift = proposal->overhang->volume.spacing_shift;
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
    // Rock reaches less than one spacing past the last lattice point that is within the heights.
    int slack = (1 << shift) + (proposal->generator->skips_nothing ? CHUNK_SIZE : 0);
    int lowest = gather_ground(proposal, around, margin);
    int first = (int)chunk_of(max_int(floor_to_int(proposal->extent.low) - slack, lowest));
    int highest = floor_to_int(proposal->extent.high);
    first = max_int(first, (int)chunk_of(highest) + 2 - OVERHANG_CHUNK_LIMIT);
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
    return !any || proposal->overhang->floats || drop_unsupported(proposal, stack, loaded);
}

static uint32_t stack_mask(const struct stack *stack, int x, int chunk_y, int z) {
    if (chunk_y < stack->first || chunk_y >= stack->first + stack->count) {
        return 0;
    }
    int index = (z + stack->margin) * stack->size + x + stack->margin;
    return slab_of(stack->masks, chunk_y - stack->first)[index];
}

static bool stack_has(const struct stack *stack, int x, int y, int z) {
    return stack_mask(stack, x, (int)chunk_of(y), z) >> within_chunk(y) & 1;
}

static bool is_beside_drop(const struct stack *stack, int x, int top, int z) {
    bool drops = false;
    for (int side = 0; side < 4; side++) {
        int next_x = x + (side == 0) - (side == 1), next_z = z + (side == 2) - (side == 3);
        int ground = stack->tops[(next_z + stack->margin) * stack->size + next_x + stack->margin];
        drops |= ground < top - 1 && !stack_has(stack, next_x, top - 1, next_z) &&
                 !stack_has(stack, next_x, top - 2, next_z);
    }
    return drops;
}

// The runs of all the overhangs together, as they are found.
struct merger {
    const struct underground_recipe *recipe;
    struct stack stacks[OVERHANG_LIMIT];
    int stack_count;
    int first, end; // in chunks
    struct raised *runs;
    size_t count, capacity;
};

static struct raised run_of(const struct merger *merger, int x, int z, int bottom, int top) {
    const struct stack *owner = merger->stacks;
    while (owner + 1 < merger->stacks + merger->stack_count && !stack_has(owner, x, top - 1, z)) {
        owner++;
    }
    return (struct raised){bottom, top, owner->overhang,
                           merger->recipe->overhangs[owner->overhang].has_bare_edges &&
                               is_beside_drop(owner, x, top, z)};
}

static bool merge_column(struct merger *merger, int index, struct arena *scratch) {
    size_t first_run = merger->count;
    int x = index % CHUNK_SIZE, z = index / CHUNK_SIZE;
    for (int chunk_y = merger->first; chunk_y < merger->end; chunk_y++) {
        uint32_t mask = 0;
        for (int i = 0; i < merger->stack_count; i++) {
            mask |= stack_mask(&merger->stacks[i], x, chunk_y, z);
        }
        while (mask) {
            int low = __builtin_ctz(mask), high = low + __builtin_ctzll(~(uint64_t)(mask >> low));
            mask &= ~bits_below(high);
            struct raised run =
                run_of(merger, x, z, chunk_y * CHUNK_SIZE + low, chunk_y * CHUNK_SIZE + high);
            if (merger->count > first_run && merger->runs[merger->count - 1].top == run.bottom) {
                run.bottom = merger->runs[--merger->count].bottom;
            }
            if (merger->count == merger->capacity) {
                merger->runs = arena_reserve(scratch, merger->runs, &merger->capacity,
                                             merger->count + CHUNK_AREA, sizeof run);
            }
            if (!merger->runs) {
                return false;
            }
            merger->runs[merger->count++] = run;
        }
    }
    return true;
}

static bool merge(struct merger *merger, struct relief *relief, struct arena *scratch,
                  struct arena *storage) {
    uint32_t *starts = ARENA_TAKE(storage, uint32_t, CHUNK_AREA + 1);
    for (int i = 0; i < CHUNK_AREA; i++) {
        if (!starts) {
            return false;
        }
        starts[i] = (uint32_t)merger->count;
        if (!merge_column(merger, i, scratch)) {
            return false;
        }
    }
    starts[CHUNK_AREA] = (uint32_t)merger->count;
    if (merger->count == 0) {
        return true;
    }
    struct raised *runs = ARENA_TAKE(storage, struct raised, merger->count);
    *relief = (struct relief){runs, starts, INT32_MAX, INT32_MIN};
    for (size_t i = 0; runs && i < merger->count; i++) {
        runs[i] = merger->runs[i];
        relief->bottom = min_int(relief->bottom, runs[i].bottom);
        relief->top = max_int(relief->top, runs[i].top);
    }
    return runs;
}

bool relief_build(const struct maker *maker, const struct neighbourhood *around,
                  struct relief *relief, bool *loaded, struct arena *storage) {
    const struct underground *stage = maker->generator->underground;
    struct merger merger = {.recipe = stage->recipe, .first = INT32_MAX, .end = INT32_MIN};
    for (int i = 0; i < stage->recipe->overhang_count; i++) {
        struct proposal proposal = {.generator = maker->generator,
                                    .overhang = &stage->recipe->overhangs[i],
                                    .programs = &stage->overhangs[i],
                                    .scratch = maker->scratch};
        struct stack stack = {0};
        if (may_be_near(&proposal, around) && !build_stack(&proposal, around, &stack, loaded)) {
            return false;
        }
        if (stack.count) {
            merger.first = min_int(merger.first, stack.first);
            merger.end = max_int(merger.end, stack.first + stack.count);
            stack.overhang = (uint8_t)i;
            merger.stacks[merger.stack_count++] = stack;
        }
    }
    return merger.stack_count == 0 || merge(&merger, relief, maker->scratch, storage);
}

trn_block relief_block(const struct recipe *recipe, const struct columns *columns, int index,
                       struct raised run, int depth) {
    // An underside is bare rock, unless it is the top as well.
    bool is_underside = depth == run.top - 1 - run.bottom && run.bottom > columns->top[index];
    if (run.is_bare || (is_underside && depth > 0)) {
        depth = ROCK_DEPTH;
    }
    struct palette ground = recipe->underground->overhangs[run.overhang].ground;
    return ground.count ? ground.blocks[min_int(depth, ground.count - 1)]
                        : columns_ground_block(recipe, columns, index, depth);
}

static void paint_run(const struct recipe *recipe, const struct columns *columns, int index,
                      struct raised run, struct chunk *chunk) {
    int chunk_y = (int)chunk->position.y * CHUNK_SIZE;
    // The turf under a pillar is buried, and becomes what lies at its new depth.
    int bottom = run.bottom - (run.bottom == columns->top[index]);
    int from = max_int(bottom - chunk_y, 0), to = min_int(run.top - chunk_y, CHUNK_SIZE);
    if (from >= to) {
        return;
    }
    trn_block *column = chunk_blocks(chunk) + index;
    trn_block rock = relief_block(recipe, columns, index, run, ROCK_DEPTH);
    for (int y = from; y < to; y++) {
        column[y * CHUNK_AREA] = rock;
    }
    for (int y = to - 1; y >= from; y--) {
        int depth = run.top - 1 - chunk_y - y;
        if (depth < recipe->underground->overhangs[run.overhang].ground.count ||
            depth < columns->top[index] - columns->deepest_layer) {
            column[y * CHUNK_AREA] = relief_block(recipe, columns, index, run, depth);
        } else {
            break;
        }
    }
}

void relief_paint(const struct recipe *recipe, const struct columns *columns,
                  const struct relief *relief, struct chunk *chunk) {
    int chunk_y = (int)chunk->position.y * CHUNK_SIZE;
    if (!relief->runs || chunk_y >= relief->top || chunk_y + CHUNK_SIZE < relief->bottom) {
        return;
    }
    for (int index = 0; index < CHUNK_AREA; index++) {
        for (uint32_t i = relief->starts[index]; i < relief->starts[index + 1]; i++) {
            paint_run(recipe, columns, index, relief->runs[i], chunk);
        }
    }
}
