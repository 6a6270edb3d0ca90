// Hashes and seeded random numbers. Worlds depend on every bit of these.
#ifndef TERRANE_BASE_HASH_H
#define TERRANE_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define HASH_GOLDEN UINT64_C(0x9e3779b97f4a7c15)

// The SplitMix64 finaliser (Steele, Lea and Flood, 2014), with Stafford's constants.
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

static inline uint64_t hash_combine(uint64_t hash, uint64_t value) {
    return hash_mix(hash + HASH_GOLDEN * (value + 1));
}

static inline uint64_t hash_cell2(uint64_t salt, int64_t x, int64_t z) {
    return hash_combine(hash_combine(salt, (uint64_t)x), (uint64_t)z);
}

static inline uint64_t hash_cell3(uint64_t salt, int64_t x, int64_t y, int64_t z) {
    return hash_combine(hash_cell2(salt, x, z), (uint64_t)y);
}

// A salt for a named thing, so that adding or reordering its neighbours does not change it.
static inline uint64_t hash_text(uint64_t salt, const char *text) {
    salt = hash_mix(salt + HASH_GOLDEN);
    for (; *text; text++) {
        salt = hash_combine(salt, (unsigned char)*text);
    }
    return salt;
}

// From 0 up to but not including 1.
static inline float hash_unit(uint64_t hash) {
    return (float)(int32_t)(hash >> 40) * 0x1p-24f;
}

// A sequence that starts from any hash. Draw in separate statements: C does not fix the order in
// which arguments, operands or initialisers are evaluated, and compilers differ.
struct random {
    uint64_t state;
};

static inline uint64_t random_next(struct random *random) {
    random->state += HASH_GOLDEN;
    return hash_mix(random->state);
}

static inline float random_unit(struct random *random) {
    return hash_unit(random_next(random));
}

static inline float random_between(struct random *random, float low, float high) {
    return low + (high - low) * random_unit(random);
}

// From 0 to count - 1.
static inline int random_below(struct random *random, int count) {
    return (int)(((random_next(random) >> 32) * (uint64_t)count) >> 32);
}

#endif
