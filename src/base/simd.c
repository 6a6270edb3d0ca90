#include "base/simd.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

const char *simd_name(enum simd_set set) {
    static const char *const names[SIMD_SET_COUNT] = {"generic", "sse2", "avx2", "avx512", "neon"};
    return names[set];
}

#ifdef __x86_64__
#include <cpuid.h>

// The processor must have the instructions, and the system must save their registers when it
// switches threads. __builtin_cpu_supports would tell, but it needs a library that zig lacks.
static bool can_use(unsigned instructions, unsigned registers) {
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & bit_OSXSAVE) || !(ecx & bit_AVX)) {
        return false;
    }
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    return (eax & registers) == registers && __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) &&
           (ebx & instructions) == instructions;
}
#endif

bool simd_is_available(enum simd_set set) {
#ifdef __x86_64__
    const unsigned avx2 = bit_AVX2 | bit_BMI | bit_BMI2;
    const unsigned ymm_registers = 0x06, zmm_and_mask_registers = 0xe0; // bits of XCR0
    if (set == SIMD_AVX512) {
        return can_use(avx2 | bit_AVX512F | bit_AVX512DQ, ymm_registers | zmm_and_mask_registers);
    }
    return set == SIMD_AVX2 ? can_use(avx2, ymm_registers) : set != SIMD_NEON;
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
