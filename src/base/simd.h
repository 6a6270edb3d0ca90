// Choosing an instruction set at run time.
//
// The build compiles each file named *_simd.c once for every instruction set of the target, with
// SIMD_SET defined as generic, sse2, avx2, neon or simd128. Such a file exports its entry points
// under SIMD_NAME(name). Other files declare them with SIMD_DECLARE and pick one with SIMD_PICK.
//
// The files that src/CMakeLists.txt lists as wide are built for avx512 too, and use the _WIDE
// forms. On such a processor the others run their avx2 code.
#ifndef TERRANE_BASE_SIMD_H
#define TERRANE_BASE_SIMD_H

#include <terrane/base.h>

enum simd_set { SIMD_GENERIC, SIMD_SSE2, SIMD_AVX2, SIMD_AVX512, SIMD_NEON, SIMD_SET_COUNT };

const char *simd_name(enum simd_set set);
bool simd_is_available(enum simd_set set);

// The set that TERRANE_SIMD names, or else the best one available.
bool simd_choose(enum simd_set *set, trn_error *error);

#define SIMD_JOIN_TOKENS(name, set) name##_##set
#define SIMD_JOIN(name, set) SIMD_JOIN_TOKENS(name, set)
#define SIMD_NAME(name) SIMD_JOIN(name, SIMD_SET)

// `type` is a function type or a const struct type, and SIMD_PICK gives a pointer to it.
#ifdef __x86_64__
#define SIMD_DECLARE(type, name) extern type name##_generic, name##_sse2, name##_avx2
#define SIMD_PICK(set, name)                                                                       \
    ((set) >= SIMD_AVX2 ? &name##_avx2 : (set) == SIMD_SSE2 ? &name##_sse2 : &name##_generic)
#define SIMD_DECLARE_WIDE(type, name) SIMD_DECLARE(type, name), name##_avx512
#define SIMD_PICK_WIDE(set, name) ((set) == SIMD_AVX512 ? &name##_avx512 : SIMD_PICK(set, name))
#elif defined(__wasm__)
// An engine takes a whole module or none of it, so there is nothing to choose: all sets are
// simd128.
#define SIMD_DECLARE(type, name) extern type name##_simd128
#define SIMD_PICK(set, name) ((void)(set), &name##_simd128)
#define SIMD_DECLARE_WIDE SIMD_DECLARE
#define SIMD_PICK_WIDE SIMD_PICK
#else
#define SIMD_DECLARE(type, name) extern type name##_generic, name##_neon
#define SIMD_PICK(set, name) ((set) == SIMD_NEON ? &name##_neon : &name##_generic)
#define SIMD_DECLARE_WIDE SIMD_DECLARE
#define SIMD_PICK_WIDE SIMD_PICK
#endif

#endif
