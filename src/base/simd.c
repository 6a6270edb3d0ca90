#include "base/simd.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

const char *simd_name(enum simd_set set) {
    static const char *const names[SIMD_SET_COUNT] = {"generic", "sse2", "avx2", "avx512", "neon"};
    return names[set];
}

bool simd_is_available(enum simd_set set) {
#ifdef __x86_64__
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2");
    if (set == SIMD_AVX512) {
        return has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
    }
    return set == SIMD_AVX2 ? has_avx2 : set != SIMD_NEON;
#else
    return set == SIMD_GENERIC || set == SIMD_NEON;
#endif
}

bool simd_choose(enum simd_set *set, trn_error *error) {
    const char *wanted = getenv("TERRANE_SIMD");
    bool forced = wanted && *wanted;
    for (int i = SIMD_SET_COUNT - 1; i >= 0; i--) {
        *set = (enum simd_set)i;
        if (forced ? strcmp(wanted, simd_name(*set)) == 0 : simd_is_available(*set)) {
            return simd_is_available(*set) ||
                   error_set(error, TRN_BAD_ARGUMENT, "TERRANE_SIMD: this processor has no %s",
                             wanted);
        }
    }
    return error_set(error, TRN_BAD_ARGUMENT,
                     "TERRANE_SIMD is \"%s\", and must be sse2, avx2, avx512, neon or generic",
                     wanted);
}
