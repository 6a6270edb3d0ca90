// Draws a tile's own trees and structures, so that they are already in place when chunks take over.
// In a smooth tile a crown is a few ragged rings joined up, and anything else is a pile of boxes.
#include "base/coordinates.h"
#include "base/hash.h"
#include "mesh/distant/outline.h"
#include "mesh/distant/sketch.h"

enum { SIDES = 4, RING_LIMIT = TIER_LIMIT + 2 };

// A crown is darker than its leaves, since it is full of holes and shadows.
static const float crown_brightness = 0.8f;
// From the middle of a tier to a corner of its ring, over its half-width.
static const float ring_reach = 1.4f;

struct standing {
    const struct outline *outline;
    float anchor[3]; // in the tile
    const struct column_colors *tints;
};

static void draw_box(struct sketch *sketch, const struct standing *standing,
                     const struct tier *tier, bool has_top) {
    struct far_palette *palette = sketch->survey->palette;
    struct panel panel = {.color = palette_encode(
                              palette, palette_side(palette, tier->block, standing->tints), 0.9f)};
    for (int axis = 0; axis < 3; axis++) {
        panel.low[axis] = standing->anchor[axis] + tier->low[axis];
        panel.high[axis] = standing->anchor[axis] + tier->high[axis];
    }
    for (int face = 0; face < TRN_FACE_COUNT && tier->block != AIR; face++) {
        if (face / 2 != 1 || (face == TRN_FACE_POSITIVE_Y && has_top)) {
            panel.face = (trn_face)face;
            sketch_panel(sketch, &panel);
        }
    }
}

struct ring {
    const struct tier *tier;
    float y;
    float spread; // its width over the tier's
    float upward; // its normals' rise over their run
    float ambient;
};

// A crown whose weight lies low, as a conifer's does, comes to a point.
static int plan_rings(const struct outline *outline, struct ring rings[RING_LIMIT]) {
    const struct tier *first = outline->tiers, *last = first + outline->tier_count - 1;
    float height = last->high[1] - first->low[1];
    int count = 0;
    rings[count++] = (struct ring){first, first->low[1], 0.75f, -0.4f, 0.45f};
    for (const struct tier *tier = first; tier <= last; tier++) {
        float share = (tier->waist - first->low[1]) / height;
        rings[count++] = (struct ring){tier, tier->waist, 1, share, 0.55f + 0.45f * share};
    }
    float weight = (last->waist - last->low[1]) / (last->high[1] - last->low[1]);
    rings[count++] =
        (struct ring){last, last->high[1], clamp_float(3 * weight - 0.85f, 0.1f, 0.7f), 2, 1};
    return count;
}

static void draw_ring(struct sketch *sketch, const struct standing *standing, struct ring ring,
                      float twist, struct random *random) {
    const struct far_palette *palette = sketch->survey->palette;
    const struct tier *tier = ring.tier;
    struct light leaves = palette_top(palette, tier->block, standing->tints);
    for (int side = 0; side < SIDES; side++) {
        float turns = twist + (float)side / SIDES;
        float x = cos_turns(turns), z = -sin_turns(turns);
        float reach = ring.spread * ring_reach * random_between(random, 0.82f, 1.18f);
        float lift = (tier->high[1] - tier->low[1]) * random_between(random, -0.15f, 0.15f);
        float brightness = crown_brightness * random_between(random, 0.8f, 1.2f);
        trn_vertex vertex = {
            .x = standing->anchor[0] + mix_float(tier->low[0], tier->high[0], (1 + x * reach) / 2),
            .y = standing->anchor[1] + ring.y + lift,
            .z = standing->anchor[2] + mix_float(tier->low[2], tier->high[2], (1 + z * reach) / 2),
            .foliage = UINT8_MAX,
            .color = palette_encode(palette, light_scaled(leaves, brightness), ring.ambient)};
        vertex_set_normal(&vertex, x, ring.upward + random_between(random, -0.3f, 0.3f), z);
        sketch_vertex(sketch, vertex);
    }
}

static void draw_crown(struct sketch *sketch, const struct standing *standing) {
    struct ring rings[RING_LIMIT];
    int ring_count = plan_rings(standing->outline, rings);
    struct random random = {
        hash_cell2(0, standing->outline->anchor.x, standing->outline->anchor.z)};
    float twist = random_unit(&random);
    uint32_t bottom = (uint32_t)sketch->vertex_count, top = bottom + (ring_count - 1) * SIDES;
    for (int i = 0; i < ring_count; i++) {
        draw_ring(sketch, standing, rings[i], twist, &random);
    }
    for (uint32_t ring = bottom; ring < top; ring += SIDES) {
        for (uint32_t side = 0; side < SIDES; side++) {
            uint32_t from = ring + side, to = ring + (side + 1) % SIDES;
            sketch_quad(sketch, from, to, to + SIDES, from + SIDES);
        }
    }
    sketch_quad(sketch, top, top + 1, top + 2, top + 3);
    sketch_quad(sketch, bottom, bottom + 3, bottom + 2, bottom + 1);
}

static void draw_outline(struct sketch *sketch, const struct outline *outline) {
    const struct survey *survey = sketch->survey;
    int x = (int)(outline->anchor.x - survey->origin.x),
        z = (int)(outline->anchor.z - survey->origin.z);
    struct standing standing = {outline,
                                {(float)x, (float)outline->anchor.y, (float)z},
                                &survey_at(survey, x / survey->step, z / survey->step)->tints};
    // A trunk much thinner than a cell shows only if it is long.
    struct tier stem = outline->stem;
    if (stem.high[1] * (stem.high[0] - stem.low[0]) >= (float)(survey->step * survey->step) / 2) {
        stem.low[1] -= (float)survey->step;
        stem.high[1] += 1;
        draw_box(sketch, &standing, &stem, false);
    }
    if (survey->level <= LAST_BLOCKY_LEVEL) {
        return;
    }
    trn_block highest = outline->tiers[outline->tier_count - 1].block;
    if (survey->palette->blocks[highest].info.block_class == TRN_CLASS_CLEAR) {
        draw_crown(sketch, &standing);
        return;
    }
    for (int i = 0; i < outline->tier_count; i++) {
        draw_box(sketch, &standing, &outline->tiers[i], true);
    }
}

void trees_draw(struct sketch *sketch) {
    const struct survey *survey = sketch->survey;
    int across = survey->step;
    struct placements tiles[1 << 2 * LAST_TREE_LEVEL];
    for (int i = 0; i < across * across; i++) {
        if (!flora_standing(survey->generator, chunk_of(survey->origin.x) + i % across,
                            chunk_of(survey->origin.z) + i / across, &tiles[i], sketch->scratch)) {
            sketch->has_failed = true;
            return;
        }
        for (int j = 0; j < tiles[i].count; j++) {
            trn_position anchor = tiles[i].items[j].pose.anchor;
            if (chunk_of(anchor.x) == tiles[i].tile.x && chunk_of(anchor.z) == tiles[i].tile.z) {
                struct outline outline = outline_of(&tiles[i].items[j]);
                draw_outline(sketch, &outline);
            }
        }
    }
    if (survey->level <= LAST_BLOCKY_LEVEL) {
        blocky_draw_trees(sketch, tiles);
    }
}
