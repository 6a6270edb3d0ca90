// The trees and structures of a blocky tile: stamped at half their size, and meshed as a chunk is.
#include "mesh/distant/tile_builder.h"
#include "mesh/masks.h"

#include <string.h>

enum {
    TILE_COUNT = 4,
    HALF_TILE = CHUNK_SIZE / 2,
    SLAB_HEIGHT = 2 * CHUNK_SIZE, // in blocks
    FILLED_WEIGHT = 3,            // of the eight blocks in a cell
};

// By how many of the eight cells around a corner are filled. It is looked up after merging, which
// is rough, but leaves far fewer quads.
static const float corner_shades[9] = {0, 0, 0.06f, 0.16f, 0.26f, 0.4f, 0.52f, 0.64f, 0.64f};

// A chunk of cells.
struct tree_voxels {
    int bottom;
    trn_block blocks[CHUNK_VOLUME];
    uint8_t weights[CHUNK_VOLUME];
    struct block_kinds kinds;
    struct masks masks;
    struct rim air;
    trn_quad quads[QUAD_LIMIT];
};

// `first_cell` is that of the row's tile.
static void stamp_row(struct tree_voxels *slab, int first_cell, uint32_t columns, trn_block block,
                      int weight) {
    while (columns) {
        int x = __builtin_ctz(columns) & ~1, cell = first_cell + x / 2;
        int sum = slab->weights[cell] + weight * ((columns >> x & 3) == 3 ? 2 : 1);
        slab->weights[cell] = (uint8_t)min_int(sum, FILLED_WEIGHT);
        slab->blocks[cell] = sum >= FILLED_WEIGHT ? block : AIR;
        columns &= ~(3u << x);
    }
}

static void stamp(struct tree_voxels *slab, const struct placements *tiles, int tile,
                  const struct placement *placement, enum shape_part part) {
    struct pose pose = placement->pose;
    const struct shape *shape = placement->shape;
    int anchor_x = (int)(pose.anchor.x - tiles[tile].tile.x * CHUNK_SIZE);
    int anchor_z = (int)(pose.anchor.z - tiles[tile].tile.z * CHUNK_SIZE);
    int foot = (int)pose.anchor.y - slab->bottom;
    // What has no leaves to be seen by, such as a cactus, shows even where it is one block thick.
    int weight = shape->strips[SHAPE_FOLIAGE][0].layer_starts[shape->height] == 0 ? 2 : 1;
    for (int y = max_int(foot, 0); y < min_int(foot + shape->height, SLAB_HEIGHT); y++) {
        struct strip_list list = shape_layer(shape, part, pose.turn, y - foot);
        for (const struct strip *strip = list.first; strip < list.end; strip++) {
            struct tile_row row = strip_in_tile(*strip, pose.turn, anchor_x, anchor_z);
            if (strip->block != AIR) {
                stamp_row(
                    slab,
                    chunk_index(tile % 2 * HALF_TILE, y / 2, tile / 2 * HALF_TILE + row.z / 2),
                    row.columns,
                    strip->block == placement->swap_from ? placement->swap_to : strip->block,
                    weight);
            }
        }
    }
}

static float shade_at(const struct tree_voxels *slab, const int at[3]) {
    int filled = 0;
    for (int i = 0; i < 4; i++) {
        int y = clamp_int(at[1] - i / 2, 0, CHUNK_SIZE - 1),
            z = clamp_int(at[2] - i % 2, 0, CHUNK_SIZE - 1);
        uint64_t row = slab->masks.rows[TRN_PASS_OPAQUE][y * CHUNK_SIZE + z];
        filled += (int)((row << 1 >> at[0] & 1) + (row >> at[0] & 1));
    }
    return corner_shades[filled];
}

static void draw_quad(struct tile_builder *builder, const struct tree_voxels *slab, trn_quad quad) {
    const struct tile_samples *samples = builder->samples;
    struct face_rectangle rectangle = quad_rectangle(quad);
    const struct column_colors *tints =
        &tile_samples_at(samples, rectangle.at[0], rectangle.at[2])->tints;
    bool is_leaves = samples->palette->blocks[rectangle.block].info.block_class == TRN_CLASS_CLEAR;
    struct light light = rectangle.face == TRN_FACE_POSITIVE_Y && !is_leaves
                             ? palette_top(samples->palette, rectangle.block, tints)
                             : palette_side(samples->palette, rectangle.block, tints);
    struct panel panel = {.face = (trn_face)rectangle.face,
                          .color = palette_encode(samples->palette, light, 1),
                          .depth = is_leaves ? UINT8_MAX : 0};
    int corners[4][3];
    for (int corner = 0; corner < 4; corner++) {
        rectangle_corner(&rectangle, corner, corners[corner]);
        panel.shades[corner] = shade_at(slab, corners[corner]);
    }
    for (int axis = 0; axis < 3; axis++) {
        panel.low[axis] = (float)(2 * corners[0][axis] + (axis == 1 ? slab->bottom : 0));
        panel.high[axis] = (float)(2 * corners[3][axis] + (axis == 1 ? slab->bottom : 0));
    }
    tile_builder_panel(builder, &panel);
}

static void draw_slab(struct tile_builder *builder, struct tree_voxels *slab,
                      const struct placements *tiles) {
    memset(slab->blocks, 0, sizeof slab->blocks);
    memset(slab->weights, 0, sizeof slab->weights);
    for (int turn = 0; turn < SHAPE_PART_COUNT * TILE_COUNT; turn++) {
        int tile = turn % TILE_COUNT;
        for (int i = 0; i < tiles[tile].count; i++) {
            stamp(slab, tiles, tile, &tiles[tile].items[i], (enum shape_part)(turn / TILE_COUNT));
        }
    }
    enum simd_set simd = builder->samples->generator->simd;
    SIMD_PICK(simd, masks_sort)(&slab->kinds, slab->blocks, &slab->masks);
    struct quad_job job = {.blocks = slab->blocks, .masks = &slab->masks, .quads = slab->quads};
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        job.rims[i] = &slab->air;
    }
    builder->has_failed |= !SIMD_PICK(simd, quads_find)(&job, builder->scratch);
    for (uint32_t i = 0; i < job.quad_count; i++) {
        draw_quad(builder, slab, job.quads[i]);
    }
}

void blocky_draw_trees(struct tile_builder *builder, const struct placements *tiles) {
    int low = INT32_MAX, high = INT32_MIN;
    for (int tile = 0; tile < TILE_COUNT; tile++) {
        for (int i = 0; i < tiles[tile].count; i++) {
            const struct placement *placement = &tiles[tile].items[i];
            low = min_int(low, (int)placement->pose.anchor.y);
            high = max_int(high, (int)placement->pose.anchor.y + placement->shape->height);
        }
    }
    if (low >= high) {
        return;
    }
    struct tree_voxels *slab = ARENA_TAKE(builder->scratch, struct tree_voxels, 1);
    if (!slab) {
        builder->has_failed = true;
        return;
    }
    block_kinds_init_opaque(&slab->kinds);
    rim_fill(&slab->air, 0);
    for (slab->bottom = low & ~1; slab->bottom < high; slab->bottom += SLAB_HEIGHT) {
        draw_slab(builder, slab, tiles);
    }
}
