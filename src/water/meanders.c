// Real bends are ten to fourteen widths long (Leopold and Wolman, 1960), and grow into loops only
// where the valley is flat. A sine wave gives the swing, and its second harmonic, along the valley,
// fattens each bend into a loop.
#include "water/meanders.h"

#include "base/scalar.h"

#include <stdbool.h>

// The swing of the widest rivers stops growing here, so that they keep near their own valleys.
#define WIDEST_WAVE 300.0f

struct meanders meanders_start(uint64_t seed) {
    struct meanders meanders = {.random = {seed}, .vigor = 0.8f};
    meanders.bends = (struct wave){(float)random_below(&meanders.random, 2) / 2, 1, 0.5f};
    meanders.wander = (struct wave){(float)random_below(&meanders.random, 2) / 2, 1, 0.5f};
    return meanders;
}

// Returns whether a new half wave has begun. A change of swing there makes no step in the curve.
static bool wave_advance(struct wave *wave, float turns, struct random *random) {
    int half = floor_to_int(2 * wave->phase);
    wave->phase += turns / wave->stretch;
    if (floor_to_int(2 * wave->phase) == half) {
        return false;
    }
    wave->phase -= floorf(wave->phase);
    wave->stretch = random_between(random, 0.6f, 1.7f);
    wave->swing = wave->stretch * random_between(random, 0.45f, 1.1f);
    return true;
}

struct meander meanders_advance(struct meanders *meanders, float distance,
                                struct meander_setting setting) {
    float wavelength = 56 + 19 * setting.half_width;
    struct wave *bends = &meanders->bends;
    if (wave_advance(bends, distance / wavelength, &meanders->random)) {
        meanders->vigor += random_between(&meanders->random, -0.45f, 0.45f);
        meanders->vigor = clamp_float(meanders->vigor, 0.4f, 1.1f);
        meanders->widening = random_between(&meanders->random, -0.2f, 0.45f);
        bends->swing *= meanders->vigor;
    }
    wave_advance(&meanders->wander, distance / (3.1f * wavelength), &meanders->random);

    float freedom = 1 / (1 + 25 * setting.slope);
    float scale = min_float(wavelength, WIDEST_WAVE) * setting.amount;
    float amplitude = scale * (0.07f + 0.26f * freedom) * bends->swing;
    float sine = sin_turns(bends->phase);
    float wander = scale * 0.16f * meanders->wander.swing * sin_turns(meanders->wander.phase);
    // Loops lean upstream, as they do where the outer banks wear away.
    float looping = min_float(freedom * setting.amount * bends->swing / bends->stretch * 1.5f, 1);
    float along = looping * (0.25f * sine * sine - 0.4f * sin_turns(2 * bends->phase));
    return (struct meander){.across = amplitude * sine + wander,
                            .along = amplitude * along,
                            .width = 1 + meanders->widening * sine * sine};
}
