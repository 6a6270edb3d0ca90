// Biomes are looked up on a lattice that is aligned to the world, and their colours are smoothed
// with a cubic B-spline. So they fade over about 50 blocks, whatever rule chose the biomes.
#include "terrain/colors.h"

#include "base/scalar.h"

enum { SPACING = 16, SPLINE_SPAN = 4, CHANNEL_COUNT = 9 };

struct blend {
    float channels[CHANNEL_COUNT];
};

static struct blend blend_of_biome(const struct biome *biome) {
    trn_color colors[] = {biome->foliage_color, biome->water_color, biome->sky_color};
    struct blend blend;
    for (int i = 0; i < 3; i++) {
        blend.channels[3 * i] = colors[i].red;
        blend.channels[3 * i + 1] = colors[i].green;
        blend.channels[3 * i + 2] = colors[i].blue;
    }
    return blend;
}

static trn_color color_of(const float *channels) {
    return (trn_color){(uint8_t)(channels[0] + 0.5f), (uint8_t)(channels[1] + 0.5f),
                       (uint8_t)(channels[2] + 0.5f), UINT8_MAX};
}

static struct column_colors colors_of(struct blend blend) {
    return (struct column_colors){color_of(blend.channels), color_of(blend.channels + 3),
                                  color_of(blend.channels + 6)};
}

// The spline through nodes `stride` apart, at `offset` blocks past the second of them.
static struct blend interpolate(const struct blend *nodes, int stride, int offset) {
    nodes += offset / SPACING * stride;
    float after = (float)(offset % SPACING) / SPACING;
    float before = 1 - after;
    float weights[SPLINE_SPAN] = {
        before * before * before / 6, after * after * (after / 2 - 1) + 2.0f / 3,
        before * before * (before / 2 - 1) + 2.0f / 3, after * after * after / 6};
    struct blend sum = {0};
    for (int node = 0; node < SPLINE_SPAN; node++) {
        for (int i = 0; i < CHANNEL_COUNT; i++) {
            sum.channels[i] += weights[node] * nodes[node * stride].channels[i];
        }
    }
    return sum;
}

static bool fade(const struct generator *generator, const trn_grid *grid,
                 struct column_colors *colors, struct arena *scratch) {
    int offset_x = (int)floor_modulo(grid->x, SPACING);
    int offset_z = (int)floor_modulo(grid->z, SPACING);
    trn_grid lattice = {
        .x = grid->x - offset_x - SPACING,
        .z = grid->z - offset_z - SPACING,
        .width = (offset_x + (grid->width - 1) * grid->step) / SPACING + SPLINE_SPAN,
        .depth = (offset_z + (grid->depth - 1) * grid->step) / SPACING + SPLINE_SPAN,
        .step = SPACING,
    };
    const struct columns *coarse = columns_sample(generator, lattice, WATER_ROUGH, scratch);
    struct blend *nodes = ARENA_TAKE(scratch, struct blend, lattice.width * lattice.depth);
    struct blend *row = ARENA_TAKE(scratch, struct blend, lattice.width);
    if (!coarse || !nodes || !row) {
        return false;
    }
    for (int i = 0; i < lattice.width * lattice.depth; i++) {
        nodes[i] = blend_of_biome(&generator->recipe->biomes[coarse->biome[i]]);
    }
    for (int z = 0; z < grid->depth; z++) {
        for (int x = 0; x < lattice.width; x++) {
            row[x] = interpolate(nodes + x, lattice.width, offset_z + z * grid->step);
        }
        for (int x = 0; x < grid->width; x++) {
            *colors++ = colors_of(interpolate(row, 1, offset_x + x * grid->step));
        }
    }
    return true;
}

bool colors_of_columns(const struct generator *generator, const struct columns *columns,
                       struct column_colors *colors, struct arena *scratch) {
    const trn_grid *grid = &columns->grid;
    if (grid->step <= SPACING) {
        struct arena_mark mark = arena_mark(scratch);
        bool faded = fade(generator, grid, colors, scratch);
        arena_rewind(scratch, mark);
        return faded;
    }
    // The fade is narrower than two samples.
    for (int i = 0; i < grid->width * grid->depth; i++) {
        const struct biome *biome = &generator->recipe->biomes[columns->biome[i]];
        colors[i] =
            (struct column_colors){biome->foliage_color, biome->water_color, biome->sky_color};
    }
    return true;
}
