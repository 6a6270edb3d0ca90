// Bends along a river. They are laid about the middle line of its valley, one half wave at a time.
#ifndef TERRANE_WATER_MEANDERS_H
#define TERRANE_WATER_MEANDERS_H

#include "base/hash.h"

struct wave {
    float phase;          // in turns
    float stretch, swing; // of this half wave, against the usual
};

struct meanders {
    struct random random;
    struct wave bends;
    struct wave wander; // the longer waves that the bends ride on
    float vigor;        // drifts, so that straight reaches come between trains of loops
    float widening;
};

// What shapes the river at one place.
struct meander_setting {
    float half_width;
    float slope;
    float amount; // the recipe's `meanders`
};

// Where the river is, in blocks from the middle line, and its width against the usual.
struct meander {
    float across, along;
    float width;
};

struct meanders meanders_start(uint64_t seed);

// Moves `distance` blocks up the valley.
struct meander meanders_advance(struct meanders *meanders, float distance,
                                struct meander_setting setting);

#endif
