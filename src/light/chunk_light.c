#include "light/chunk_light.h"

enum { ALL_DARK, ALL_BRIGHT, FIRST_MIXED };

struct chunk_light {
    // By channel and y: one of the above, or for a mixed layer its index plus FIRST_MIXED.
    uint8_t places[CHANNEL_COUNT][CHUNK_SIZE];
    uint32_t mixed[][CHUNK_SIZE][LEVEL_DIGITS]; // [layer][z][digit]
};

static uint32_t own_row(const struct light_layer *layer, int digit, int z) {
    return (uint32_t)(layer->digits[digit][z + WINDOW_MARGIN] >> WINDOW_MARGIN);
}

static int classify(const struct light_layer *layer) {
    uint32_t any = 0, all = UINT32_MAX;
    for (int digit = 0; layer && digit < LEVEL_DIGITS; digit++) {
        for (int z = 0; z < CHUNK_SIZE; z++) {
            any |= own_row(layer, digit, z);
            all &= own_row(layer, digit, z);
        }
    }
    return !any ? ALL_DARK : all == UINT32_MAX ? ALL_BRIGHT : FIRST_MIXED;
}

size_t chunk_light_bytes(const struct light_field *field) {
    size_t count = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        for (int y = 0; y < CHUNK_SIZE; y++) {
            count += classify(field->layers[channel][y + WINDOW_MARGIN]) == FIRST_MIXED;
        }
    }
    return sizeof(struct chunk_light) + count * sizeof(uint32_t[CHUNK_SIZE][LEVEL_DIGITS]);
}

struct chunk_light *chunk_light_pack(const struct light_field *field, void *memory) {
    struct chunk_light *light = memory;
    int count = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        for (int y = 0; y < CHUNK_SIZE; y++) {
            const struct light_layer *layer = field->layers[channel][y + WINDOW_MARGIN];
            int kind = classify(layer);
            light->places[channel][y] = (uint8_t)(kind == FIRST_MIXED ? kind + count : kind);
            for (int i = 0; kind == FIRST_MIXED && i < CHUNK_SIZE * LEVEL_DIGITS; i++) {
                int z = i / LEVEL_DIGITS, digit = i % LEVEL_DIGITS;
                light->mixed[count][z][digit] = own_row(layer, digit, z);
            }
            count += kind == FIRST_MIXED;
        }
    }
    return light;
}

static unsigned level_at(const struct chunk_light *light, int channel, int index) {
    int place = light->places[channel][index / CHUNK_AREA];
    unsigned level = place == ALL_BRIGHT ? TRN_FULL_LIGHT : 0;
    for (int digit = 0; place >= FIRST_MIXED && digit < LEVEL_DIGITS; digit++) {
        uint32_t row = light->mixed[place - FIRST_MIXED][index / CHUNK_SIZE % CHUNK_SIZE][digit];
        level |= (row >> index % CHUNK_SIZE & 1) << digit;
    }
    return level;
}

trn_light chunk_light_get(const struct chunk_light *light, int index) {
    unsigned color = 0;
    for (int channel = CHANNEL_RED; channel < CHANNEL_COUNT; channel++) {
        color = color << 4 | level_at(light, channel, index);
    }
    return (trn_light){(uint8_t)level_at(light, CHANNEL_SKY, index),
                       (uint8_t)light_color_brightest(color), (uint16_t)color};
}
