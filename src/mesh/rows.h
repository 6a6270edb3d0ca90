// For the mesher's *_simd.c files: comparing rows of 32 blocks into masks, and vectors of masks.
#ifndef TERRANE_MESH_ROWS_H
#define TERRANE_MESH_ROWS_H

#include "mesh/masks.h"

#include <string.h>

#if defined(SIMD_IS_AVX2) || defined(SIMD_IS_SSE2)
#include <immintrin.h>
#endif

// For functions whose arguments are constants that should fold away.
#define SPECIALISED static inline __attribute__((always_inline))

#ifdef SIMD_IS_AVX2
enum { ROW_LANES = 8 };
#else
enum { ROW_LANES = 4 };
#endif

// The masks of a few rows that follow each other along z.
typedef uint32_t row_vector __attribute__((vector_size(ROW_LANES * 4)));
typedef trn_block block_vector __attribute__((vector_size(ROW_LANES * 4)));

static inline row_vector rows_load(const uint32_t *rows) {
    row_vector vector;
    memcpy(&vector, rows, sizeof vector);
    return vector;
}

static inline void rows_store(uint32_t *rows, row_vector vector) {
    memcpy(rows, &vector, sizeof vector);
}

static inline block_vector blocks_load(const trn_block *blocks) {
    block_vector vector;
    memcpy(&vector, blocks, sizeof vector);
    return vector;
}

// A bit for each lane: the lane's highest.
static inline uint32_t rows_top_bits(row_vector vector) {
#if defined(SIMD_IS_AVX2)
    return (uint32_t)_mm256_movemask_ps((__m256)vector);
#elif defined(SIMD_IS_SSE2)
    return (uint32_t)_mm_movemask_ps((__m128)vector);
#else
    vector = vector >> 31 << (row_vector){0, 1, 2, 3};
    return vector[0] | vector[1] | vector[2] | vector[3];
#endif
}

static inline uint32_t rows_not_empty(row_vector vector) {
    return rows_top_bits((row_vector)(vector == 0)) ^ ((1 << ROW_LANES) - 1);
}

// A bit for each lane of two comparisons, the first one's lowest.
static inline uint32_t blocks_true_bits(block_vector first, block_vector second) {
#if defined(SIMD_IS_AVX2)
    __m256i bytes = _mm256_packs_epi16((__m256i)first, (__m256i)second);
    return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, 0xd8));
#elif defined(SIMD_IS_SSE2)
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16((__m128i)first, (__m128i)second));
#else
    const block_vector weights = {1, 2, 4, 8, 16, 32, 64, 128};
    row_vector pairs = (row_vector)((first & weights) | (second & weights << 8));
    uint32_t pair = pairs[0] | pairs[1] | pairs[2] | pairs[3];
    return (pair | pair >> 16) & 0xffff;
#endif
}

enum { BLOCK_LANES = 2 * ROW_LANES };

// Bit x is set where two rows hold the same block.
static inline uint32_t row_same_as(const trn_block *row, const trn_block *other) {
    uint32_t same = 0;
    for (int x = 0; x < CHUNK_SIZE; x += 2 * BLOCK_LANES) {
        int next = x + BLOCK_LANES;
        same |=
            blocks_true_bits((block_vector)(blocks_load(row + x) == blocks_load(other + x)),
                             (block_vector)(blocks_load(row + next) == blocks_load(other + next)))
            << x;
    }
    return same;
}

// Bit x is set where a row holds `block`.
static inline uint32_t row_holding(const trn_block *row, trn_block block) {
    uint32_t same = 0;
    for (int x = 0; x < CHUNK_SIZE; x += 2 * BLOCK_LANES) {
        same |= blocks_true_bits((block_vector)(blocks_load(row + x) == block),
                                 (block_vector)(blocks_load(row + x + BLOCK_LANES) == block))
                << x;
    }
    return same;
}

#endif
