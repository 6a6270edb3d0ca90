#include "mesh/chunk_mesh.h"

#include "base/hash.h"
#include "mesh/liquid.h"

#include <string.h>

// Every plant is drawn this near. Further off, their number falls with the square of the distance,
// so that they stay as dense on the screen.
enum { PLANT_FULL_REACH = 48, REACH_COUNT = UINT8_MAX + 1 };

void mesher_init(struct mesher *mesher, const struct block *blocks, int block_count,
                 enum simd_set simd) {
    block_kinds_init(&mesher->kinds, blocks, block_count);
    mesher->sort = SIMD_PICK(simd, masks_sort);
    mesher->cut_rim = SIMD_PICK(simd, rim_cut);
    mesher->find_quads = SIMD_PICK(simd, quads_find);
}

struct mesh_extent {
    int low[3], high[3];
};

static inline void extent_add(struct mesh_extent *extent, const int low[3], const int high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        extent->low[axis] = min_int(extent->low[axis], low[axis]);
        extent->high[axis] = max_int(extent->high[axis], high[axis]);
    }
}

static void measure_quad(trn_quad quad, struct mesh_extent *extent) {
    struct face_rectangle rectangle = quad_rectangle(quad);
    int low[3], high[3];
    rectangle_corner(&rectangle, 0, low);
    rectangle_corner(&rectangle, 3, high);
    extent_add(extent, low, high);
}

// A quad of water names the liquid, even where a plant stands in it.
static void finish_water(const struct mesher *mesher, const struct column_shading *shading,
                         int bottom, trn_quad *quad) {
    struct face_rectangle rectangle = quad_rectangle(*quad);
    const trn_block_info *info = &mesher->kinds.blocks[rectangle.block].info;
    rectangle.block = info->block_class == TRN_CLASS_PLANT ? info->liquid : rectangle.block;
    int column = tile_index(rectangle.at[0], rectangle.at[2]), far_corner[3];
    rectangle_corner(&rectangle, 3, far_corner);
    // The columns know nothing of the pools in caves.
    uint32_t look = shading->water_looks && bottom + far_corner[1] >= shading->beds[column]
                        ? shading->water_looks[column]
                        : water_look_pack((struct water_look){.depth = 1});
    *quad = quad_make(rectangle, 0);
    quad->high |= look << QUAD_WATER;
}

static bool add_quads(const struct mesher *mesher, const struct chunk_scene *scene,
                      const struct masks *masks, trn_mesh *draft, struct mesh_extent *extent,
                      struct arena *scratch) {
    struct quad_job job = {.blocks = scene->blocks,
                           .masks = masks,
                           .has_occlusion = scene->has_occlusion,
                           .water_joins_x = scene->shading->water_joins_x,
                           .water_joins_z = scene->shading->water_joins_z,
                           .quads = ARENA_TAKE(scratch, trn_quad, QUAD_LIMIT)};
    memcpy(job.rims, scene->rims, sizeof job.rims);
    if (!job.quads || !mesher->find_quads(&job, scratch)) {
        return false;
    }
    int bottom = (int)draft->origin.y;
    for (uint32_t i = 0; i < job.quad_count; i++) {
        measure_quad(job.quads[i], extent);
    }
    for (uint32_t i = job.spans[TRN_PASS_LIQUID][0].first; i < job.quad_count; i++) {
        finish_water(mesher, scene->shading, bottom, &job.quads[i]);
    }
    draft->quads = job.quads;
    draft->quad_count = job.quad_count;
    memcpy(draft->quad_spans, job.spans, sizeof job.spans);
    return true;
}

// Turn and reach come from the column, so that a stalk of several blocks stays in one piece.
static trn_plant make_plant(const struct chunk_scene *scene, trn_position origin, int index) {
    int x = index % CHUNK_SIZE, y = index / CHUNK_AREA, z = index / CHUNK_SIZE % CHUNK_SIZE;
    uint64_t hash = hash_cell2(0, origin.x + x, origin.z + z);
    float reach = PLANT_FULL_REACH / sqrtf(1 - hash_unit(hash));
    return (trn_plant){.x = (uint8_t)x,
                       .y = (uint8_t)y,
                       .z = (uint8_t)z,
                       .block = scene->blocks[index],
                       .turn = (uint8_t)hash,
                       .reach = (uint8_t)min_float(reach, UINT8_MAX)};
}

static bool add_plants(const struct chunk_scene *scene, const struct masks *masks, trn_mesh *draft,
                       struct mesh_extent *extent, struct arena *scratch) {
    trn_plant *found = ARENA_TAKE(scratch, trn_plant, CHUNK_VOLUME);
    if (!found) {
        return false;
    }
    uint32_t count = 0, places[REACH_COUNT] = {0};
    for (int row = 0; row < CHUNK_AREA; row++) {
        for (uint32_t bits = masks->rows[KIND_PLANT][row]; bits; bits &= bits - 1) {
            trn_plant plant =
                make_plant(scene, draft->origin, row * CHUNK_SIZE + __builtin_ctz(bits));
            extent_add(extent, (int[]){plant.x, plant.y, plant.z},
                       (int[]){plant.x + 1, plant.y + 1, plant.z + 1});
            places[plant.reach]++;
            found[count++] = plant;
        }
    }
    trn_plant *sorted = ARENA_TAKE(scratch, trn_plant, count);
    if (!sorted) {
        return false;
    }
    for (int reach = REACH_COUNT - 2; reach >= 0; reach--) {
        places[reach] += places[reach + 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[--places[found[i].reach]] = found[i];
    }
    draft->plants = sorted;
    draft->plant_count = count;
    return true;
}

static bool add_panels(const struct mesher *mesher, const struct chunk_scene *scene,
                       trn_mesh *draft, struct mesh_extent *extent, struct arena *scratch) {
    if (!panels_add(mesher->kinds.blocks, scene->blocks, scene->around, scene->has_occlusion, draft,
                    scratch)) {
        return false;
    }
    for (uint32_t i = 0; i < draft->panel_count; i++) {
        const trn_panel *panel = &draft->panels[i];
        extent_add(extent, (int[]){panel->x, panel->y, panel->z},
                   (int[]){panel->x + 1, panel->y + 1, panel->z + 1});
    }
    return true;
}

static bool add_running(const struct mesher *mesher, const struct chunk_scene *scene,
                        trn_mesh *draft, struct mesh_extent *extent, struct arena *scratch) {
    if (!liquid_add_running(mesher->kinds.blocks, scene->blocks, scene->around, draft, scratch)) {
        return false;
    }
    // A surface that sags lies within its block, and not on the block's side.
    for (uint32_t i = draft->quad_spans[TRN_PASS_LIQUID][0].first; i < draft->quad_count; i++) {
        const struct face_rectangle rectangle = quad_rectangle(draft->quads[i]);
        const int *at = rectangle.at;
        extent_add(extent, at, (int[]){at[0] + 1, at[1] + 1, at[2] + 1});
    }
    return true;
}

bool chunk_mesh_draft(const struct mesher *mesher, const struct chunk_scene *scene, trn_mesh *draft,
                      struct arena *scratch) {
    trn_box box = chunk_box(scene->position);
    *draft = (trn_mesh){.origin = {box.x, box.y, box.z}, .sky_color = scene->shading->sky_color};
    memcpy(draft->foliage_colors, scene->shading->foliage_colors, sizeof draft->foliage_colors);
    memcpy(draft->water_colors, scene->shading->water_colors, sizeof draft->water_colors);

    struct masks *masks = ARENA_TAKE(scratch, struct masks, 1);
    if (!masks) {
        return false;
    }
    mesher->sort(&mesher->kinds, scene->blocks, masks);
    masks_find_sight(masks, draft->sight);
    struct mesh_extent extent = {.low = {CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE}};
    if (!add_quads(mesher, scene, masks, draft, &extent, scratch) ||
        (masks->present >> KIND_PLANT & 1 && !add_plants(scene, masks, draft, &extent, scratch)) ||
        (masks->present >> KIND_SHAPED & 1 &&
         !add_panels(mesher, scene, draft, &extent, scratch)) ||
        (masks->present >> KIND_RUNNING & 1 &&
         !add_running(mesher, scene, draft, &extent, scratch))) {
        return false;
    }
    if (draft->quad_count > 0 || draft->plant_count > 0 || draft->panel_count > 0) {
        const int *low = extent.low, *high = extent.high;
        draft->bounds = (trn_box){box.x + low[0],   box.y + low[1],   box.z + low[2],
                                  high[0] - low[0], high[1] - low[1], high[2] - low[2]};
    }
    return true;
}

uint32_t trn_mesh_plants_within(const trn_mesh *mesh, double distance) {
    uint32_t low = 0, high = mesh->plant_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (mesh->plants[middle].reach >= distance) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
