// Sorts a chunk's blocks into the masks that light reads.
#include "light/optics.h"
#include "mesh/rows.h"

// Finds most of a row's rock without a branch. What it misses gets a closer look.
static inline uint32_t quick_rock(const struct light_rules *rules, const trn_block *row) {
#ifdef SIMD_IS_AVX2
    // Packing turns every id from the quick limit up into the limit, which is not in the table.
    __m256i ids = _mm256_packs_epi16((__m256i)blocks_load(row), (__m256i)blocks_load(row + 16));
    ids = _mm256_permute4x64_epi64(ids, 0xd8);
    __m256i table = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)rules->quick_rock));
    __m256i sixteens = _mm256_and_si256(_mm256_srli_epi16(ids, 4), _mm256_set1_epi8(7));
    __m256i bits = _mm256_shuffle_epi8(_mm256_set1_epi64x((int64_t)0x8040201008040201), sixteens);
    __m256i found = _mm256_and_si256(_mm256_shuffle_epi8(table, ids), bits);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(found, bits));
#elif defined(SIMD_IS_SIMD128)
    return row_in_table(row, rules->quick_rock);
#else
    (void)rules, (void)row;
    return 0;
#endif
}

static void add_shut_faces(struct optics_draft *draft, int index, uint32_t where, unsigned faces) {
    if (!draft->has_shut_faces) {
        memset(draft->shut, 0, sizeof draft->shut);
        draft->has_shut_faces = true;
    }
    for (int face = 0; face < TRN_FACE_COUNT; face++) {
        draft->shut[face][index] |= faces >> face & 1 ? where : 0;
    }
}

void SIMD_NAME(optics_sort)(const struct light_rules *rules, const trn_block *blocks,
                            struct optics_draft *draft) {
    draft->has_shut_faces = false;
    draft->lamp_count = 0;
    for (int index = 0; index < CHUNK_AREA; index++) {
        const trn_block *row = blocks + index * CHUNK_SIZE;
        uint32_t open = row_holding(row, AIR), dims = 0;
        for (uint32_t unknown = ~(open | quick_rock(rules, row)); unknown;) {
            trn_block block = row[__builtin_ctz(unknown)];
            uint32_t where = row_holding(row, block);
            struct block_optics optics = rules->of_block[block];
            open |= optics.closed_faces != EVERY_FACE ? where : 0;
            dims |= optics.dims ? where : 0;
            if (optics.closed_faces != 0 && optics.closed_faces != EVERY_FACE) {
                add_shut_faces(draft, index, where, optics.closed_faces);
            }
            if (optics.color) {
                draft->lamps[draft->lamp_count++] =
                    (struct lamp_row){where, (uint16_t)index, optics.color};
            }
            unknown &= ~where;
        }
        draft->open[index] = open;
        draft->dims[index] = dims;
    }
}
