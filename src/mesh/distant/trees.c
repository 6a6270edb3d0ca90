// Draws a tile's own trees and structures as boxes, so that they are already in place when chunks
// take over.
#include "base/coordinates.h"
#include "mesh/distant/sketch.h"
#include "terrain/flora/standing.h"

// A crown is darker than its leaves, since it is full of holes and shadows.
static const float crown_brightness = 0.85f;

struct standing {
    float anchor[3]; // in the tile
    const struct column_colors *tints;
};

static void draw_box(struct sketch *sketch, const struct standing *standing,
                     const struct tier *tier, unsigned faces, float ambient) {
    struct palette *palette = sketch->survey->palette;
    if (tier->block == AIR) {
        return;
    }
    bool is_crown = palette->blocks[tier->block].info.block_class == TRN_CLEAR;
    struct light light = light_scaled(palette_top(palette, tier->block, standing->tints),
                                      is_crown ? crown_brightness : 1);
    struct panel panel = {.color = palette_encode(palette, light, ambient),
                          .foot_shade = 0.4f,
                          .depth = is_crown ? UINT8_MAX : 0};
    for (int axis = 0; axis < 3; axis++) {
        panel.low[axis] = standing->anchor[axis] + tier->low[axis];
        panel.high[axis] = standing->anchor[axis] + tier->high[axis];
    }
    for (int face = 0; face < TRN_FACE_COUNT; face++) {
        if (faces >> face & 1) {
            panel.face = (trn_face)face;
            sketch_panel(sketch, &panel);
        }
    }
}

static float width_of(const struct tier *tier) {
    return tier->high[0] - tier->low[0];
}

static void draw_outline(struct sketch *sketch, const struct outline *outline) {
    const unsigned top = 1 << TRN_POSITIVE_Y, bottom = 1 << TRN_NEGATIVE_Y;
    const unsigned walls = ((1 << TRN_FACE_COUNT) - 1) & ~(top | bottom);
    const struct survey *survey = sketch->survey;
    int x = (int)(outline->anchor.x - survey->origin.x),
        z = (int)(outline->anchor.z - survey->origin.z);
    struct standing standing = {{(float)x, (float)outline->anchor.y, (float)z},
                                &survey_at(survey, x / survey->step, z / survey->step)->tints};
    // A trunk much thinner than a cell shows only if it is long.
    struct tier stem = outline->stem;
    if (stem.high[1] * width_of(&stem) >= (float)(survey->step * survey->step) / 2) {
        stem.low[1] -= (float)survey->step;
        draw_box(sketch, &standing, &stem, walls, 0.7f);
    }
    for (int i = 0; i < outline->tier_count; i++) {
        const struct tier *tier = &outline->tiers[i];
        bool overhangs = i == 0 || width_of(tier) > width_of(tier - 1);
        draw_box(sketch, &standing, tier, walls | top | (overhangs ? bottom : 0),
                 1 - 0.12f * (float)(outline->tier_count - 1 - i));
    }
}

void trees_draw(struct sketch *sketch) {
    const struct survey *survey = sketch->survey;
    int across = survey->step;
    for (int i = 0; i < across * across && !sketch->has_failed; i++) {
        struct outlines outlines;
        if (!flora_outline(survey->generator, chunk_of(survey->origin.x) + i % across,
                           chunk_of(survey->origin.z) + i / across,
                           survey->step + survey->level - 1, &outlines, sketch->scratch)) {
            sketch->has_failed = true;
            return;
        }
        for (int j = 0; j < outlines.count; j++) {
            draw_outline(sketch, &outlines.items[j]);
        }
    }
}
