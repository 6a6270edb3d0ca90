// For quads_simd.c: a chunk's masks with a border of one block from its neighbours' rims.
#ifndef TERRANE_MESH_PADDING_H
#define TERRANE_MESH_PADDING_H

#include "mesh/rows.h"

enum { PADDED = CHUNK_SIZE + 2 };

// The blocks that hide a pass's faces, with a border from the neighbouring chunks. A row's 34
// blocks do not fit a word, so it is kept three times: bit x of the three stands for x - 1, x and x
// + 1.
struct padded {
    uint32_t rows[3][PADDED * PADDED];
};

static inline void pad_row(struct padded *padded, int index, uint32_t row, uint32_t before,
                           uint32_t after) {
    padded->rows[0][index] = row << 1 | (before & 1);
    padded->rows[1][index] = row;
    padded->rows[2][index] = row >> 1 | after << 31;
}

// The 32 blocks along z that touch the chunk's side at one y, from the chunk at `x` and `z`.
static inline uint32_t beside(const struct rim_sides *layer[3][3], int x, int y, int z) {
    return layer[z + 1][x + 1]->of_face[x < 0 ? TRN_FACE_POSITIVE_X : TRN_FACE_NEGATIVE_X][y];
}

// `layer` holds the rims of the nine chunks at this height, [z][x].
static inline void pad_layer(const struct rim_sides *layer[3][3], const uint32_t *own,
                             const uint32_t *opaque, int padded_y, struct padded *padded) {
    row_vector lane_bits;
    for (int lane = 0; lane < ROW_LANES; lane++) {
        lane_bits[lane] = 1u << lane;
    }
    int y = within_chunk(padded_y - 1), first = padded_y * PADDED + 1;
    uint32_t before = beside(layer, -1, y, 0), after = beside(layer, 1, y, 0);
    for (int z = 0; z < CHUNK_SIZE; z += ROW_LANES, lane_bits <<= ROW_LANES) {
        row_vector rows = rows_load(own + z) | rows_load(opaque + z);
        row_vector has_before = (row_vector)((before & lane_bits) == lane_bits);
        row_vector has_after = (row_vector)((after & lane_bits) == lane_bits);
        rows_store(padded->rows[0] + first + z, rows << 1 | has_before >> 31);
        rows_store(padded->rows[1] + first + z, rows);
        rows_store(padded->rows[2] + first + z, rows >> 1 | has_after << 31);
    }
    pad_row(padded, first - 1, layer[0][1]->of_face[TRN_FACE_POSITIVE_Z][y],
            beside(layer, -1, y, -1) >> 31, beside(layer, 1, y, -1) >> 31);
    pad_row(padded, first + CHUNK_SIZE, layer[2][1]->of_face[TRN_FACE_NEGATIVE_Z][y],
            beside(layer, -1, y, 1), beside(layer, 1, y, 1));
}

static inline void pad(const struct quad_job *job, int pass, struct padded *padded) {
    const struct rim_sides *around[3][3][3];
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (i != NEIGHBOURHOOD_MIDDLE) {
            around[i / 9][i / 3 % 3][i % 3] =
                &job->rims[i]->passes[job->rims[i]->present >> pass & 1 ? pass : TRN_PASS_OPAQUE];
        }
    }
    const uint32_t *below = around[0][1][1]->of_face[TRN_FACE_POSITIVE_Y];
    const uint32_t *above = around[2][1][1]->of_face[TRN_FACE_NEGATIVE_Y];
    pad_layer(around[0], below, below, 0, padded);
    for (int y = 0; y < CHUNK_SIZE; y++) {
        pad_layer(around[1], job->masks->rows[pass] + y * CHUNK_SIZE,
                  job->masks->rows[TRN_PASS_OPAQUE] + y * CHUNK_SIZE, y + 1, padded);
    }
    pad_layer(around[2], above, above, CHUNK_SIZE + 1, padded);
}

#endif
