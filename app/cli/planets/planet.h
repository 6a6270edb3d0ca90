// A pixel-art planet, painted from the engine's 3D noise sampled on a sphere.
#ifndef TERRANE_CLI_PLANET_H
#define TERRANE_CLI_PLANET_H

#include <terrane/terrane.h>

enum { PLANET_SIZE_LIMIT = 1024 }; // pixels

struct planet {
    uint64_t seed;
    float temperature; // its mean, in degrees Celsius
    float population;  // in billions
};

// What the noise says of one place. Each is about -1 to 1.
struct surface_sample {
    float land, rise; // the height, and how much higher it is a little toward the sun
    float damp, veins, towns;
    float cloud, shading_cloud; // overhead, and toward the sun
};

struct sunlight {
    float latitude; // its sine
    float lit;      // the cosine of the sun's angle from overhead
    float glint;    // the cosine of the angle from the sun's mirror image
    float rim;      // 0 in the middle of the disc and 1 at its edge
    bool is_odd;    // on a chequerboard, for dithering
};

// The noise that `planet_draw_row` samples.
trn_world *planet_create_world(const struct planet *planet, trn_error *error);

// Draws one row of a picture of size x size pixels, on a clear ground. `turn` runs from 0 to 1 over
// a day. Any thread.
bool planet_draw_row(const struct planet *planet, trn_world *world, int size, float turn, int y,
                     trn_color *pixels, trn_error *error);

trn_color planet_paint(const struct planet *planet, const struct surface_sample *sample,
                       struct sunlight light);
// The glow just outside the disc.
trn_color planet_paint_air(const struct planet *planet, float lit);

#endif
