// The nearest distant tiles: each cell is a flat top with walls down to its neighbours. Like panels
// in a row are drawn as one.
#include "mesh/column_shading.h"
#include "mesh/distant/tile_builder.h"

#include <stdlib.h>

// Colours this near, in steps of 255, are the same for merging.
enum { COLOR_TOLERANCE = 3 };

// The panel that the next one in its row may lengthen.
struct run {
    struct panel panel;
    bool is_open;
};

static void end_run(struct tile_builder *builder, struct run *run) {
    if (run->is_open) {
        tile_builder_panel(builder, &run->panel);
    }
    run->is_open = false;
}

static bool look_alike(trn_color a, trn_color b) {
    return abs(a.red - b.red) <= COLOR_TOLERANCE && abs(a.green - b.green) <= COLOR_TOLERANCE &&
           abs(a.blue - b.blue) <= COLOR_TOLERANCE;
}

// Rows run along z for faces along x, and otherwise along x.
static void add_to_run(struct tile_builder *builder, struct run *run, const struct panel *next) {
    struct panel *panel = &run->panel;
    int along = face_u_axis((int)next->face);
    if (run->is_open && panel->high[along] == next->low[along] && panel->low[1] == next->low[1] &&
        panel->high[1] == next->high[1] && panel->depth == next->depth &&
        look_alike(panel->color, next->color)) {
        panel->high[along] = next->high[along];
        return;
    }
    end_run(builder, run);
    *run = (struct run){*next, true};
}

static struct panel cell_panel(const struct tile_samples *samples, int x, int z, trn_face face,
                               float low, float high) {
    float step = (float)samples->step;
    return (struct panel){.low = {(float)x * step, low, (float)z * step},
                          .high = {(float)(x + 1) * step, high, (float)(z + 1) * step},
                          .face = face};
}

static void draw_flat(struct tile_builder *builder, struct run *run, int x, int z, int layer,
                      trn_face face) {
    const struct mass *mass = &tile_samples_at(builder->samples, x, z)->masses[layer];
    bool is_top = face == TRN_FACE_POSITIVE_Y;
    if (mass->exists && (is_top || layer == ISLAND)) {
        float y = is_top ? mass->top : mass->bottom;
        struct panel panel = cell_panel(builder->samples, x, z, face, y, y);
        panel.color = palette_encode(builder->samples->palette,
                                     is_top ? mass->top_color : mass->deep_color, 0.93f);
        add_to_run(builder, run, &panel);
    }
}

// A cell's step of several blocks stands for a stair, which shows mostly the top block's side.
static struct light wall_color(const struct tile_samples *samples, const struct mass *mass,
                               float height) {
    float shallow = min_float((float)samples->step / height, 1);
    return light_mix(mass->deep_color, mass->side_color, shallow);
}

// `runs` are for the wall above the neighbour, and for that below a neighbouring island.
static void draw_wall(struct tile_builder *builder, struct run runs[2], int x, int z, int layer,
                      trn_face face) {
    const struct tile_samples *samples = builder->samples;
    int sign = face & 1 ? 1 : -1;
    int next_x = x + (face / 2 == 0 ? sign : 0), next_z = z + (face / 2 == 2 ? sign : 0);
    const struct mass *own = &tile_samples_at(samples, x, z)->masses[layer];
    const struct mass *next = &tile_samples_at(samples, next_x, next_z)->masses[layer];
    if (!own->exists) {
        return;
    }
    bool is_edge = (unsigned)next_x >= TILE_CELLS || (unsigned)next_z >= TILE_CELLS;
    float foot = next->top, bottom = own->bottom;
    if (layer == GROUND && is_edge) {
        // Rounded, so that skirts merge where their tops do.
        foot = 16 * floorf(tile_samples_skirt_bottom(samples, x, z) / 16);
    } else if (layer == ISLAND) {
        foot = is_edge || !next->exists ? bottom : max_float(foot, bottom);
    }
    if (foot < own->top) {
        float seen = own->top - (next->exists && (layer == GROUND || !is_edge) ? next->top : foot);
        struct panel panel = cell_panel(samples, x, z, face, foot, own->top);
        panel.color =
            palette_encode(samples->palette, wall_color(samples, own, max_float(seen, 1)), 1);
        panel.shades[0] = panel.shades[1] = 0.35f;
        add_to_run(builder, &runs[0], &panel);
    }
    if (layer == ISLAND && foot > bottom && next->bottom > bottom) {
        struct panel panel =
            cell_panel(samples, x, z, face, bottom, min_float(next->bottom, own->top));
        panel.color = palette_encode(samples->palette, own->deep_color, 0.8f);
        add_to_run(builder, &runs[1], &panel);
    }
}

static void draw_row(struct tile_builder *builder, int layer, trn_face face, int row) {
    struct run runs[2] = {0};
    for (int i = 0; i < TILE_CELLS; i++) {
        int x = face / 2 == 0 ? row : i, z = face / 2 == 0 ? i : row;
        if (face / 2 == 1) {
            draw_flat(builder, runs, x, z, layer, face);
        } else {
            draw_wall(builder, runs, x, z, layer, face);
        }
    }
    end_run(builder, &runs[0]);
    end_run(builder, &runs[1]);
}

void blocky_draw_land(struct tile_builder *builder) {
    for (int layer = 0; layer < MASS_COUNT; layer++) {
        for (int face = 0; face < TRN_FACE_COUNT; face++) {
            for (int row = 0; row < TILE_CELLS; row++) {
                draw_row(builder, layer, (trn_face)face, row);
            }
        }
    }
}

void blocky_draw_water(struct tile_builder *builder) {
    const struct tile_samples *samples = builder->samples;
    for (int z = 0; z < TILE_CELLS; z++) {
        struct run run = {0};
        for (int x = 0; x < TILE_CELLS; x++) {
            const struct tile_sample *sample = tile_samples_at(samples, x, z);
            if (sample->is_wet) {
                float level = sample->water_level;
                struct panel panel = cell_panel(samples, x, z, TRN_FACE_POSITIVE_Y, level, level);
                panel.color = palette_encode(samples->palette, sample->water_color, 1);
                panel.depth =
                    (uint8_t)water_depth_rounded((int)(level - sample->masses[GROUND].top));
                add_to_run(builder, &run, &panel);
            }
        }
        end_run(builder, &run);
    }
}
