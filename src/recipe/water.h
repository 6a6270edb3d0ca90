// A recipe's `water` section.
#ifndef TERRANE_RECIPE_WATER_H
#define TERRANE_RECIPE_WATER_H

#include "base/scalar.h"
#include "recipe/recipe.h"

// Rain and evaporation, and the strength of erosion, count as no more than these.
enum { WEATHER_LIMIT = 100, EROSION_LIMIT = 10 };

enum water_model { WATER_WATERSHEDS, WATER_RAINFALL };

struct watersheds_recipe {
    field_id erosion;
    field_id bumps;         // the fine shape of slopes where erosion has removed the recipe's own
    float spring_discharge; // the least that starts a stream, in cubic metres a second
    float steepest_slope;   // of eroded ground, as rise over run
    // Each of these multiplies what is usual.
    float river_width, valley_width, meanders, lakes;
};

// What the meter charges for one step of one cell.
enum { RAINFALL_CELL_WORK = 8 };

struct rainfall_recipe {
    int64_t x, z;     // the rectangle's lowest corner
    int width, depth; // in cells
    int cell_size;    // in blocks
    int steps;
    float rain_per_step; // the depth, in blocks, that a rain or an evaporation of 1 stands for
    float flow;          // the share of a cell's water that may leave it in a step
    float threshold;     // the depth of water that makes a cell wet
};

struct water_recipe {
    enum water_model model;
    uint64_t salt;
    trn_block still_block, falling_block;
    field_id rain, evaporation;
    float rain_doubles_at; // blocks above the sea's level
    struct watersheds_recipe watersheds;
    struct rainfall_recipe rainfall;
};

// The rain that falls where the field `rain` has this value, `altitude` blocks above the sea.
static inline float water_rain(const struct water_recipe *water, float rain, float altitude) {
    return clamp_float(rain, 0, WEATHER_LIMIT) *
           (1 + max_float(altitude, 0) / water->rain_doubles_at);
}

#endif
