// Each function reduces its argument exactly, then sums a short Taylor series.
#include "base/scalar.h"

#include <string.h>

#define LN_2 0.693147180559945f

float sin_turns(float turns) {
    float reduced = turns - floorf(turns + 0.5f);
    if (fabsf(reduced) > 0.25f) {
        reduced = copysignf(0.5f, reduced) - reduced;
    }
    float angle = reduced * (2 * PI);
    float square = angle * angle;
    float series = 1;
    for (int order = 11; order > 1; order -= 2) {
        series = 1 - series * square * (1.0f / (float)(order * (order - 1)));
    }
    return angle * series;
}

float cos_turns(float turns) {
    return sin_turns(0.25f - (turns - floorf(turns + 0.5f)));
}

float exp2_float(float exponent) {
    exponent = clamp_float(exponent, -126, 127);
    int whole = round_to_int(exponent);
    float rest = (exponent - (float)whole) * LN_2;
    float series = 1;
    for (int order = 6; order > 0; order--) {
        series = 1 + series * rest * (1.0f / (float)order);
    }
    uint32_t bits = (uint32_t)(whole + 127) << 23;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return series * scale;
}

float log2_float(float value) {
    // Split into a power of two and a mantissa between sqrt(1/2) and sqrt(2).
    const int32_t root_half_bits = 0x3f3504f3;
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    int32_t whole = (bits - root_half_bits) >> 23;
    bits -= whole * (1 << 23);
    float mantissa;
    memcpy(&mantissa, &bits, sizeof mantissa);

    float ratio = (mantissa - 1) / (mantissa + 1);
    float square = ratio * ratio;
    float series = 1 + square * (1.0f / 3 + square * (1.0f / 5 + square * (1.0f / 7)));
    return (float)whole + ratio * series * (2 / LN_2);
}

float power(float base, float exponent) {
    return base >= 0x1p-126f ? exp2_float(exponent * log2_float(base)) : 0;
}
