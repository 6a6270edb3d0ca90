// Scalar arithmetic that gives the same bits on every machine. Generation uses these in place of
// the C library's sinf, powf and the like, whose results differ from one library to the next.
// sqrtf, floorf and fabsf are exact, and may be used.
#ifndef TERRANE_BASE_SCALAR_H
#define TERRANE_BASE_SCALAR_H

#include <math.h>
#include <stdint.h>

#define PI 3.14159265358979323846f

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high) {
    return min_int(max_int(value, low), high);
}

static inline int64_t min_int64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max_int64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline float min_float(float a, float b) {
    return a < b ? a : b;
}

static inline float max_float(float a, float b) {
    return a > b ? a : b;
}

// NaN becomes `low`.
static inline float clamp_float(float value, float low, float high) {
    return min_float(max_float(value, low), high);
}

static inline float mix_float(float from, float to, float share) {
    return from + (to - from) * share;
}

static inline float smoothstep(float low, float high, float value) {
    float share = clamp_float((value - low) / (high - low), 0, 1);
    return share * share * (3 - 2 * share);
}

// For values that fit an int.
static inline int floor_to_int(float value) {
    int truncated = (int)value;
    return truncated - (value < (float)truncated);
}

static inline int round_to_int(float value) {
    return floor_to_int(value + 0.5f);
}

// Division and remainder that round toward minus infinity. The divisor is positive.
static inline int64_t floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

static inline int64_t floor_modulo(int64_t value, int64_t divisor) {
    return value - floor_divide(value, divisor) * divisor;
}

// Each is good to about one part in a million. A turn is 360 degrees.
float sin_turns(float turns);
float cos_turns(float turns);
float exp2_float(float exponent);        // the exponent is clamped to -126..127
float log2_float(float value);           // of a positive, normal value
float power(float base, float exponent); // 0 for a base of 0 or less

#endif
