#include "mesh/distant/sketch.h"

static trn_box bounds_of(const struct sketch *sketch, trn_position origin) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < sketch->vertex_count; i++) {
        const trn_vertex *vertex = &sketch->vertices[i];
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
                        struct tile_place place, trn_mesh *draft, struct arena *scratch) {
    int step = 1 << place.level;
    struct survey survey = {
        .generator = generator,
        .palette = palette,
        .level = place.level,
        .step = step,
        .origin = {place.x * TILE_CELLS * step, 0, place.z * TILE_CELLS * step}};
    if (!survey_take(&survey, scratch)) {
        return false;
    }
    struct sketch sketch = {.survey = &survey, .scratch = scratch};
    bool is_blocky = place.level <= LAST_BLOCKY_LEVEL;
    if (place.level <= LAST_TREE_LEVEL) {
        trees_draw(&sketch);
    }
    (is_blocky ? blocky_draw_land : smooth_draw_land)(&sketch);
    uint32_t land_count = (uint32_t)sketch.index_count;
    (is_blocky ? blocky_draw_water : smooth_draw_water)(&sketch);
    if (sketch.has_failed) {
        return false;
    }
    *draft =
        (trn_mesh){.level = place.level,
                   .origin = survey.origin,
                   .bounds = bounds_of(&sketch, survey.origin),
                   .sky_color = survey_at(&survey, TILE_CELLS / 2, TILE_CELLS / 2)->tints.sky,
                   .vertices = sketch.vertices,
                   .vertex_count = (uint32_t)sketch.vertex_count,
                   .indices = sketch.indices,
                   .index_count = (uint32_t)sketch.index_count,
                   .index_spans = {[TRN_PASS_OPAQUE] = {0, land_count},
                                   [TRN_PASS_CUTOUT] = {land_count, 0},
                                   [TRN_PASS_LIQUID] = {land_count, (uint32_t)sketch.index_count -
                                                                        land_count}}};
    return true;
}
