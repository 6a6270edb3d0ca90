#include "mesh/distant/edits.h"

#include "mesh/distant/tile_builder.h"

// ---- What was dug.

// A pit of this many columns shows even in a cell that it is a small part of.
enum { LEAST_PIT_COLUMNS = 256 };

// The patches that lie nearest to one sample.
struct digging {
    double dug, flooded, cleared, depth, floor, water;
};

// Trees go with the ground that they stood on.
static void clear_forest(struct mass *mass, float share) {
    mass->top = mix_float(mass->top, mass->bare_top, share);
    mass->top_color = light_mix(mass->top_color, mass->bare_color, share);
    mass->side_color = light_mix(mass->side_color, mass->bare_color, share * mass->foliage);
    mass->foliage *= 1 - share;
}

// A pit that fills its cell has its true floor, but a coarse sample's ground is an estimate, so the
// pit is always given some depth below that.
static void lower_sample(const struct tile_samples *samples, struct digging digging, float share,
                         struct tile_sample *sample) {
    struct mass *mass = &sample->masses[sample->masses[ISLAND].exists ? ISLAND : GROUND];
    float depth = (float)(digging.depth / digging.dug),
          floor = (float)(digging.floor / digging.dug);
    bool is_blocky = samples->level <= LAST_BLOCKY_LEVEL;
    float top = is_blocky      ? roundf(floor)
                : share < 0.5f ? mass->bare_top - depth
                               : min_float(floor, mass->bare_top - depth / 2);
    float bared = min_float(2 * sqrtf(share), 1);
    clear_forest(mass, bared);
    mass->top += top - mass->bare_top;
    mass->bare_top = top;
    struct light rock = tile_samples_rock(samples, sample, (int)depth);
    mass->top_color = light_mix(mass->top_color, rock, bared);
    mass->side_color = light_mix(mass->side_color, rock, bared);
    mass->deep_color = light_mix(mass->deep_color, rock, bared);
    if (mass == &sample->masses[ISLAND]) {
        mass->exists = top > mass->bottom;
    } else if (share >= 0.25f) {
        sample->is_wet = digging.flooded > digging.dug / 2;
        if (sample->is_wet) {
            sample->water_level = (float)round(digging.water / digging.flooded);
            sample->water_color = tile_samples_water(samples, sample);
        }
    }
}

static void add_patches(const struct tile_samples *samples, const struct stack_edits *stack,
                        struct digging *diggings) {
    // A smooth tile's sample stands for the columns on all sides of it.
    int shift = samples->level <= LAST_BLOCKY_LEVEL ? 0 : samples->step / 2;
    for (size_t i = 0; i < stack->patch_count; i++) {
        const struct dug_patch *patch = &stack->patches[i];
        int64_t x = (stack->corner.x - samples->origin.x + patch->x + shift) >> samples->level;
        int64_t z = (stack->corner.z - samples->origin.z + patch->z + shift) >> samples->level;
        if (min_int64(x, z) > -EDIT_MARGIN_CELLS &&
            max_int64(x, z) < TILE_CELLS + EDIT_MARGIN_CELLS) {
            struct digging *sum =
                &diggings[tile_samples_at(samples, (int)x, (int)z) - samples->grid];
            sum->dug += patch->dug_count;
            sum->flooded += patch->flooded_count;
            sum->cleared += patch->cleared_count;
            sum->depth += patch->depth_sum;
            sum->floor += patch->floor_sum;
            sum->water += patch->water_sum;
        }
    }
}

bool edits_dig(struct tile_samples *samples, struct arena *scratch) {
    if (samples->edits.count == 0) {
        return true;
    }
    struct digging *diggings = ARENA_NEW(scratch, struct digging, SPOT_COUNT);
    if (!diggings) {
        return false;
    }
    for (size_t i = 0; i < samples->edits.count; i++) {
        add_patches(samples, &samples->edits.stacks[i], diggings);
    }
    double area = (double)samples->step * samples->step;
    for (int i = 0; i < SPOT_COUNT; i++) {
        struct tile_sample *sample = &samples->grid[i];
        struct mass *mass = &sample->masses[sample->masses[ISLAND].exists ? ISLAND : GROUND];
        if (diggings[i].cleared > 0 && mass->cover > 0) {
            clear_forest(mass, min_float((float)(diggings[i].cleared / area) / mass->cover, 1));
        }
        if (diggings[i].dug >= fmin(area / 4, LEAST_PIT_COLUMNS)) {
            lower_sample(samples, diggings[i], (float)(diggings[i].dug / area), sample);
        }
    }
    return true;
}

// ---- What was felled.

static bool is_felled(const struct tile_edits *edits, trn_position anchor) {
    for (const struct stack_edits *stack = edits->stacks; stack < edits->stacks + edits->count;
         stack++) {
        for (size_t i = 0; i < stack->felled_count; i++) {
            if (stack->felled[i].x == anchor.x && stack->felled[i].z == anchor.z) {
                return true;
            }
        }
    }
    return false;
}

bool edits_fell(const struct tile_edits *edits, struct placements *standing,
                struct arena *scratch) {
    if (edits->count == 0 || standing->count == 0) {
        return true;
    }
    struct placement *items = ARENA_TAKE(scratch, struct placement, standing->count);
    struct placements kept = {.tile = standing->tile, .items = items};
    for (int i = 0; items && i < standing->count; i++) {
        if (!is_felled(edits, standing->items[i].pose.anchor)) {
            items[kept.count++] = standing->items[i];
            kept.tree_count += i < standing->tree_count;
        }
    }
    *standing = kept;
    return items;
}

// ---- What was built.

// The tile's ground around a place, without its forests.
struct drawn_ground {
    float here, lowest;
};

static struct drawn_ground ground_at(const struct tile_samples *samples, float x, float z) {
    x /= (float)samples->step;
    z /= (float)samples->step;
    float tops[4];
    for (int i = 0; i < 4; i++) {
        int next = samples->level <= LAST_BLOCKY_LEVEL ? 0 : i;
        tops[i] =
            tile_samples_at(samples, (int)x + next % 2, (int)z + next / 2)->masses[GROUND].bare_top;
    }
    x -= floorf(x);
    z -= floorf(z);
    return (struct drawn_ground){
        mix_float(mix_float(tops[0], tops[1], x), mix_float(tops[2], tops[3], x), z),
        min_float(min_float(tops[0], tops[1]), min_float(tops[2], tops[3]))};
}

// Half a cell is a few pixels on a usual screen. Nothing is widened past half its height.
static void widen_to_be_seen(const struct tile_samples *samples, struct panel *panel) {
    float least = min_float((float)samples->step / 2, (panel->high[1] - panel->low[1]) / 2);
    float side = (float)(TILE_CELLS * samples->step);
    for (int axis = 0; axis < 3; axis += 2) {
        float lack = max_float(least - (panel->high[axis] - panel->low[axis]), 0);
        panel->low[axis] = max_float(panel->low[axis] - lack / 2, 0);
        panel->high[axis] = min_float(panel->high[axis] + lack / 2, side);
    }
}

// The drawn ground strays from the true one, and must neither bury a box nor leave it in the air.
static void draw_box(struct tile_builder *builder, const struct built_box *box, float stack_x,
                     float stack_z) {
    const struct tile_samples *samples = builder->samples;
    struct panel panel = {
        .low = {stack_x + (float)box->low[0], (float)box->low[1], stack_z + (float)box->low[2]},
        .high = {stack_x + (float)box->high[0], (float)box->high[1],
                 stack_z + (float)box->high[2]}};
    float x = (panel.low[0] + panel.high[0]) / 2, z = (panel.low[2] + panel.high[2]) / 2;
    struct drawn_ground ground = ground_at(samples, x, z);
    widen_to_be_seen(samples, &panel);
    float rise = max_float((float)(box->high[1] - box->ground), 0.5f);
    panel.high[1] = max_float(panel.high[1], ground.here + rise / 2);
    bool is_grounded = box->low[1] <= box->ground;
    if (is_grounded) {
        panel.low[1] = min_float(panel.low[1], ground.lowest - 1);
    }
    const struct column_colors *tints =
        &tile_samples_at(samples, (int)x / samples->step, (int)z / samples->step)->tints;
    for (int face = 0; face < TRN_FACE_COUNT; face++) {
        struct light color = face / 2 == 1 ? palette_top(samples->palette, box->block, tints)
                                           : palette_side(samples->palette, box->block, tints);
        panel.face = (trn_face)face;
        panel.color = palette_encode(samples->palette, color, 0.93f);
        if (face != TRN_FACE_NEGATIVE_Y || !is_grounded) {
            tile_builder_panel(builder, &panel);
        }
    }
}

void edits_draw_boxes(struct tile_builder *builder) {
    const struct tile_samples *samples = builder->samples;
    for (size_t i = 0; i < samples->edits.count; i++) {
        const struct stack_edits *stack = &samples->edits.stacks[i];
        int64_t x = stack->corner.x - samples->origin.x, z = stack->corner.z - samples->origin.z;
        bool is_inside = min_int64(x, z) >= 0 && max_int64(x, z) >> samples->level < TILE_CELLS;
        for (size_t j = 0; is_inside && j < stack->box_count; j++) {
            draw_box(builder, &stack->boxes[j], (float)x, (float)z);
        }
    }
}
