#include "mesh/distant/tile_builder.h"

static trn_box bounds_of(const struct tile_builder *builder, trn_position origin) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < builder->vertex_count; i++) {
        const trn_vertex *vertex = &builder->vertices[i];
        const float at[3] = {vertex->x, vertex->y, vertex->z};
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = min_float(low[axis], at[axis]);
            high[axis] = max_float(high[axis], at[axis]);
        }
    }
    int corner[3], size[3];
    for (int axis = 0; axis < 3; axis++) {
        corner[axis] = floor_to_int(low[axis]);
        size[axis] = -floor_to_int(-high[axis]) - corner[axis];
    }
    return (trn_box){
        origin.x + corner[0], corner[1], origin.z + corner[2], size[0], size[1], size[2]};
}

bool distant_tile_draft(const struct generator *generator, struct far_palette *palette,
                        struct tile_place place, struct edit_finder finder, trn_mesh *draft,
                        struct arena *scratch) {
    int step = 1 << place.level;
    struct tile_samples samples = {
        .generator = generator,
        .palette = palette,
        .level = place.level,
        .step = step,
        .origin = {place.x * TILE_CELLS * step, 0, place.z * TILE_CELLS * step}};
    if (!tile_samples_take(&samples, scratch) ||
        !finder.find(finder.context, &samples, &samples.edits, scratch) ||
        !edits_dig(&samples, scratch)) {
        return false;
    }
    struct tile_builder builder = {.samples = &samples, .scratch = scratch};
    bool is_blocky = place.level <= LAST_BLOCKY_LEVEL;
    if (place.level <= LAST_TREE_LEVEL) {
        trees_draw(&builder);
    }
    (is_blocky ? blocky_draw_land : smooth_draw_land)(&builder);
    edits_draw_boxes(&builder);
    uint32_t land_count = (uint32_t)builder.index_count;
    (is_blocky ? blocky_draw_water : smooth_draw_water)(&builder);
    if (builder.has_failed) {
        return false;
    }
    *draft = (trn_mesh){
        .level = place.level,
        .origin = samples.origin,
        .bounds = bounds_of(&builder, samples.origin),
        .sky_color = tile_samples_at(&samples, TILE_CELLS / 2, TILE_CELLS / 2)->tints.sky,
        .vertices = builder.vertices,
        .vertex_count = (uint32_t)builder.vertex_count,
        .indices = builder.indices,
        .index_count = (uint32_t)builder.index_count,
        .index_spans = {
            [TRN_PASS_OPAQUE] = {0, land_count},
            [TRN_PASS_CUTOUT] = {land_count, 0},
            [TRN_PASS_LIQUID] = {land_count, (uint32_t)builder.index_count - land_count}}};
    return true;
}
