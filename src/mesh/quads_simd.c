// The greedy mesher. It finds faces with shifted masks and merges them with bit scans, in the
// manner of binary-greedy-meshing (github.com/cgerikj), and works out ambient occlusion on the
// masks too.
//
// A corner's occlusion depends only on the four blocks that meet in front of it, so faces that
// share a corner agree about it. Two neighbours along u then have the same four values exactly when
// each is level along u. That is one bit a face, and merging never has to compare occlusion.
#include "mesh/rows.h"

enum { PADDED = CHUNK_SIZE + 2 };

// The blocks that hide a pass's faces, with a border from the neighbouring chunks. A row's 34
// blocks do not fit a word, so it is kept three times: bit x of the three stands for x - 1, x and x
// + 1.
struct padded {
    uint32_t rows[3][PADDED * PADDED];
};

// One direction's faces.
struct sheet {
    uint32_t faces[CHUNK_AREA]; // not in a quad yet
    // A face may join the one before it where both are level. With `any_first` all ones, only the
    // second need be.
    uint32_t level_u[CHUNK_AREA], level_v[CHUNK_AREA], any_first;
    uint32_t occlusion[CHUNK_AREA / ROW_LANES][8][ROW_LANES]; // a mask for each bit of a quad's
    uint16_t rows[CHUNK_AREA + ROW_LANES];                    // those with faces, in order
    int row_count;
};

struct work {
    struct padded hiders[TRN_PASS_COUNT];
    struct sheet sheet;
};

static inline void pad_row(struct padded *padded, int index, uint32_t row, uint32_t before,
                           uint32_t after) {
    padded->rows[0][index] = row << 1 | (before & 1);
    padded->rows[1][index] = row;
    padded->rows[2][index] = row >> 1 | after << 31;
}

// The 32 blocks along z that touch the chunk's side at one y, from the chunk at `x` and `z`.
static inline uint32_t beside(const struct rim_sides *layer[3][3], int x, int y, int z) {
    return layer[z + 1][x + 1]->of_face[x < 0 ? TRN_POSITIVE_X : TRN_NEGATIVE_X][y];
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
    pad_row(padded, first - 1, layer[0][1]->of_face[TRN_POSITIVE_Z][y],
            beside(layer, -1, y, -1) >> 31, beside(layer, 1, y, -1) >> 31);
    pad_row(padded, first + CHUNK_SIZE, layer[2][1]->of_face[TRN_NEGATIVE_Z][y],
            beside(layer, -1, y, 1), beside(layer, 1, y, 1));
}

static void pad(const struct quad_job *job, int pass, struct padded *padded) {
    const struct rim_sides *around[3][3][3];
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (i != NEIGHBOURHOOD_MIDDLE) {
            around[i / 9][i / 3 % 3][i % 3] =
                &job->rims[i]->passes[job->rims[i]->present >> pass & 1 ? pass : TRN_OPAQUE];
        }
    }
    const uint32_t *below = around[0][1][1]->of_face[TRN_POSITIVE_Y];
    const uint32_t *above = around[2][1][1]->of_face[TRN_NEGATIVE_Y];
    pad_layer(around[0], below, below, 0, padded);
    for (int y = 0; y < CHUNK_SIZE; y++) {
        pad_layer(around[1], job->masks->rows[pass] + y * CHUNK_SIZE,
                  job->masks->rows[TRN_OPAQUE] + y * CHUNK_SIZE, y + 1, padded);
    }
    pad_layer(around[2], above, above, CHUNK_SIZE + 1, padded);
}

// The blocks in front of the faces of some rows, moved by a step along u and along v.
SPECIALISED row_vector in_front(const struct padded *padded, int face, int index, int u, int v) {
    int step[3] = {0};
    step[face / 2] = face & 1 ? 1 : -1;
    step[face_u_axis(face)] = u;
    step[face_v_axis(face)] = v;
    return rows_load(padded->rows[1 + step[0]] + index + step[1] * PADDED + step[2]);
}

struct two_bits {
    row_vector low, high;
};

// Counts the blocks around a corner, up to 3. Two that meet only at the corner count as 3.
static inline struct two_bits occlusion_of(row_vector front, row_vector side, row_vector other_side,
                                           row_vector diagonal) {
    row_vector closed = (front & diagonal) | (side & other_side);
    row_vector across = front | diagonal, sideways = side | other_side;
    return (struct two_bits){closed | (across ^ sideways), closed | (across & sideways)};
}

static inline row_vector differ(struct two_bits a, struct two_bits b) {
    return (a.low ^ b.low) | (a.high ^ b.high);
}

SPECIALISED void occlude(struct sheet *sheet, const struct padded *occluders, int face, int row,
                         int index) {
    struct two_bits corners[4];
    for (int corner = 0; corner < 4; corner++) {
        int u = corner & 1 ? 1 : -1, v = corner & 2 ? 1 : -1;
        corners[corner] = occlusion_of(
            in_front(occluders, face, index, 0, 0), in_front(occluders, face, index, u, 0),
            in_front(occluders, face, index, 0, v), in_front(occluders, face, index, u, v));
        rows_store(sheet->occlusion[row / ROW_LANES][2 * corner], corners[corner].low);
        rows_store(sheet->occlusion[row / ROW_LANES][2 * corner + 1], corners[corner].high);
    }
    rows_store(sheet->level_u + row,
               ~(differ(corners[0], corners[1]) | differ(corners[2], corners[3])));
    rows_store(sheet->level_v + row,
               ~(differ(corners[0], corners[2]) | differ(corners[1], corners[3])));
}

// `occluders` is NULL for no occlusion.
SPECIALISED void find_faces(struct sheet *sheet, const uint32_t *own, const struct padded *hiders,
                            const struct padded *occluders, int face) {
    int count = 0;
    for (int row = 0; row < CHUNK_AREA; row += ROW_LANES) {
        int index = row + row / CHUNK_SIZE * 2 + PADDED + 1;
        row_vector faces = rows_load(own + row) & ~in_front(hiders, face, index, 0, 0);
        rows_store(sheet->faces + row, faces);
        uint32_t lanes = rows_not_empty(faces);
        if (!lanes) {
            continue;
        }
        for (int lane = 0; lane < ROW_LANES; lane++) {
            sheet->rows[count] = (uint16_t)(row + lane);
            count += (int)(lanes >> lane & 1);
        }
        if (occluders) {
            occlude(sheet, occluders, face, row, index);
        }
    }
    sheet->row_count = count;
}

static inline uint32_t occlusion_at(const struct sheet *sheet, int row, int x) {
    uint32_t bits = 0;
    for (int bit = 0; bit < 8; bit++) {
        bits |= (sheet->occlusion[row / ROW_LANES][bit][row % ROW_LANES] >> x & 1) << bit;
    }
    return bits;
}

// Faces along y and z have their width along the row.
SPECIALISED void grow_along_row(struct sheet *sheet, const trn_block *blocks, int row,
                                struct rectangle *rectangle) {
    int x = rectangle->at[0], v_axis = face_v_axis(rectangle->face);
    uint32_t level = sheet->level_u[row];
    uint32_t joined = sheet->faces[row] & level & (level << 1 | sheet->any_first) &
                      row_holding(blocks + row * CHUNK_SIZE, rectangle->block);
    rectangle->width = 1 + __builtin_ctz(~(joined >> x >> 1));
    uint32_t span = UINT32_MAX >> (CHUNK_SIZE - rectangle->width) << x;
    sheet->faces[row] &= ~span;

    int stride = v_axis == 1 ? CHUNK_SIZE : 1;
    uint32_t may_grow = sheet->level_v[row] | sheet->any_first;
    for (int next = row + stride; rectangle->at[v_axis] + rectangle->height < CHUNK_SIZE;
         next += stride) {
        if (span & ~(may_grow & sheet->faces[next] & sheet->level_v[next]) ||
            span & ~row_holding(blocks + next * CHUNK_SIZE, rectangle->block)) {
            break;
        }
        sheet->faces[next] &= ~span;
        rectangle->height++;
    }
}

// Faces along x have their width across the rows.
static inline void grow_across_rows(struct sheet *sheet, const trn_block *blocks, int row,
                                    struct rectangle *rectangle) {
    uint32_t bit = 1u << rectangle->at[0];
    blocks += rectangle->at[0];
    sheet->faces[row] &= ~bit;

    uint32_t may_grow = bit & (sheet->level_u[row] | sheet->any_first);
    int next = row + 1;
    while (next % CHUNK_SIZE && may_grow & sheet->faces[next] & sheet->level_u[next] &&
           blocks[next * CHUNK_SIZE] == rectangle->block) {
        sheet->faces[next++] &= ~bit;
    }
    rectangle->width = next - row;

    may_grow = bit & (sheet->level_v[row] | sheet->any_first);
    for (row += CHUNK_SIZE; row < CHUNK_AREA; row += CHUNK_SIZE) {
        for (next = row; next < row + rectangle->width; next++) {
            if (!(may_grow & sheet->faces[next] & sheet->level_v[next]) ||
                blocks[next * CHUNK_SIZE] != rectangle->block) {
                return;
            }
        }
        for (next = row; next < row + rectangle->width; next++) {
            sheet->faces[next] &= ~bit;
        }
        rectangle->height++;
    }
}

SPECIALISED trn_quad *merge_faces(struct sheet *sheet, const trn_block *blocks, int face,
                                  bool has_occlusion, trn_quad *quad) {
    for (int i = 0; i < sheet->row_count; i++) {
        int row = sheet->rows[i];
        while (sheet->faces[row]) {
            int x = __builtin_ctz(sheet->faces[row]);
            struct rectangle rectangle = {.at = {x, row >> 5, row & 31},
                                          .height = 1,
                                          .face = face,
                                          .block = blocks[row * CHUNK_SIZE + x]};
            if (face / 2 == 0) {
                grow_across_rows(sheet, blocks, row, &rectangle);
            } else {
                grow_along_row(sheet, blocks, row, &rectangle);
            }
            *quad++ = quad_make(rectangle, has_occlusion ? occlusion_at(sheet, row, x) : 0);
        }
    }
    return quad;
}

// Water has no occlusion. It merges where its depth and its flow stay the same.
static void level_water(const struct quad_job *job, struct sheet *sheet, int face) {
    const uint32_t *joins_u = face_u_axis(face) == 0 ? job->water_joins_x : job->water_joins_z;
    memset(sheet->level_v, 0xff, sizeof sheet->level_v);
    for (int row = 0; row < CHUNK_AREA; row += CHUNK_SIZE) {
        memcpy(sheet->level_u + row, joins_u, CHUNK_SIZE * sizeof *joins_u);
        if (face_v_axis(face) == 2) {
            memcpy(sheet->level_v + row, job->water_joins_z, CHUNK_SIZE * sizeof *joins_u);
        }
    }
}

SPECIALISED void mesh_face(struct quad_job *job, struct work *work, int pass,
                           const struct padded *occluders, int face) {
    find_faces(&work->sheet, job->masks->rows[pass], &work->hiders[pass], occluders, face);
    if (pass == TRN_WATER && work->sheet.row_count > 0) {
        level_water(job, &work->sheet, face);
    }
    trn_quad *first = job->quads + job->quad_count;
    trn_quad *end = merge_faces(&work->sheet, job->blocks, face, occluders != NULL, first);
    job->spans[pass][face] = (trn_span){job->quad_count, (uint32_t)(end - first)};
    job->quad_count += (uint32_t)(end - first);
}

static void mesh_pass(struct quad_job *job, struct work *work, int pass,
                      const struct padded *occluders) {
    work->sheet.any_first = pass == TRN_WATER ? UINT32_MAX : 0;
    if (!occluders) {
        memset(work->sheet.level_u, 0xff, sizeof work->sheet.level_u);
        memset(work->sheet.level_v, 0xff, sizeof work->sheet.level_v);
    }
    mesh_face(job, work, pass, occluders, TRN_NEGATIVE_X);
    mesh_face(job, work, pass, occluders, TRN_POSITIVE_X);
    mesh_face(job, work, pass, occluders, TRN_NEGATIVE_Y);
    mesh_face(job, work, pass, occluders, TRN_POSITIVE_Y);
    mesh_face(job, work, pass, occluders, TRN_NEGATIVE_Z);
    mesh_face(job, work, pass, occluders, TRN_POSITIVE_Z);
}

bool SIMD_NAME(quads_find)(struct quad_job *job, struct arena *scratch) {
    struct arena_mark mark = arena_mark(scratch);
    struct work *work = ARENA_TAKE(scratch, struct work, 1);
    if (!work) {
        return false;
    }
    unsigned present = job->masks->present, nearby = present;
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        nearby |= i == NEIGHBOURHOOD_MIDDLE ? 0 : job->rims[i]->present;
    }
    // Clear blocks occlude too, so what hides their faces is also what occludes.
    int occluding = nearby >> TRN_CUTOUT & 1 ? TRN_CUTOUT : TRN_OPAQUE;
    for (int pass = 0; pass < TRN_PASS_COUNT; pass++) {
        if (present >> pass & 1 || (job->has_occlusion && pass == occluding)) {
            pad(job, pass, &work->hiders[pass]);
        }
    }
    job->quad_count = 0;
    for (int pass = 0; pass < TRN_PASS_COUNT; pass++) {
        for (int face = 0; face < TRN_FACE_COUNT; face++) {
            job->spans[pass][face] = (trn_span){.first = job->quad_count};
        }
        if (present >> pass & 1) {
            bool is_occluded = job->has_occlusion && pass != TRN_WATER;
            mesh_pass(job, work, pass, is_occluded ? &work->hiders[occluding] : NULL);
        }
    }
    arena_rewind(scratch, mark);
    return true;
}
