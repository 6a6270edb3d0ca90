// Colours in linear light, where they can be multiplied and mixed.
#ifndef TERRANE_MESH_COLOR_H
#define TERRANE_MESH_COLOR_H

#include "base/scalar.h"

#include <terrane/base.h>

struct light {
    float red, green, blue;
};

// The sRGB curve, for each byte.
struct light_table {
    float of_byte[256];
};

static inline void light_table_init(struct light_table *table) {
    for (int byte = 0; byte < 256; byte++) {
        float value = (float)byte / 255;
        table->of_byte[byte] =
            value <= 0.04045f ? value / 12.92f : power((value + 0.055f) / 1.055f, 2.4f);
    }
}

static inline struct light light_of(const struct light_table *table, trn_color color) {
    return (struct light){table->of_byte[color.red], table->of_byte[color.green],
                          table->of_byte[color.blue]};
}

// The highest byte that is no brighter.
static inline uint8_t light_to_byte(const struct light_table *table, float value) {
    int byte = 0;
    for (int step = 128; step > 0; step /= 2) {
        byte += table->of_byte[byte + step] <= value ? step : 0;
    }
    return (uint8_t)byte;
}

static inline struct light light_plus(struct light a, struct light b) {
    return (struct light){a.red + b.red, a.green + b.green, a.blue + b.blue};
}

static inline struct light light_times(struct light a, struct light b) {
    return (struct light){a.red * b.red, a.green * b.green, a.blue * b.blue};
}

static inline struct light light_scaled(struct light light, float factor) {
    return light_times(light, (struct light){factor, factor, factor});
}

static inline struct light light_mix(struct light from, struct light to, float share) {
    return (struct light){mix_float(from.red, to.red, share),
                          mix_float(from.green, to.green, share),
                          mix_float(from.blue, to.blue, share)};
}

#endif
