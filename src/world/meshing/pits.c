#include "world/meshing/pits.h"

#include "world/edits/edits.h"

// The tile's columns and a border of one.
enum { ACROSS = CHUNK_SIZE + 2 };

struct pits {
    trn_world *world;
    const struct block_kinds *kinds;
    const struct column_shading *shading;
    int16_t depths[ACROSS][ACROSS]; // below the floor
    int lowest;                     // the y of the deepest bottom
};

static int floor_of_column(const struct column_shading *shading, int x, int z) {
    return shading->daylight_floor[max_int(z, 0)][max_int(x, 0)];
}

// Follows each open column down through one chunk, `offset` tiles from the middle.
static void descend(struct pits *pits, const struct packed_chunk *packed, trn_position offset) {
    int left = (int)offset.x * CHUNK_SIZE, near = (int)offset.z * CHUNK_SIZE;
    for (int z = max_int(near, -1); z < min_int(near + CHUNK_SIZE, CHUNK_SIZE + 1); z++) {
        for (int x = max_int(left, -1); x < min_int(left + CHUNK_SIZE, CHUNK_SIZE + 1); x++) {
            int16_t *depth = &pits->depths[z + 1][x + 1];
            int y = floor_of_column(pits->shading, x, z) - *depth - 1;
            for (; chunk_of(y) == offset.y && *depth < INT16_MAX; y--, ++*depth) {
                trn_block block =
                    packed_get(packed, chunk_index(x - left, within_chunk(y), z - near));
                if (pits->kinds->bits[block] >> TRN_PASS_OPAQUE & 1) {
                    break;
                }
                pits->lowest = min_int(pits->lowest, y);
            }
        }
    }
}

static bool descend_layer(struct pits *pits, trn_position middle, trn_error *error) {
    for (int i = 0; i < 9; i++) {
        trn_position offset = {i % 3 - 1, middle.y, i / 3 - 1};
        trn_position chunk = {middle.x + offset.x, middle.y, middle.z + offset.z};
        struct table_answer answer = table_find(pits->world->edits->table, chunk);
        if (answer.is_edited) {
            answer.packed =
                answer.packed ? answer.packed : world_hold_chunk(pits->world, chunk, error);
            if (!answer.packed) {
                return false;
            }
            descend(pits, answer.packed, offset);
        }
        packed_release(answer.packed);
    }
    return true;
}

bool pits_let_daylight_in(trn_world *world, const struct block_kinds *kinds, trn_position position,
                          struct column_shading *shading, trn_error *error) {
    if (!table_has_edits(world->edits->table)) {
        return true;
    }
    struct pits pits = {world, kinds, shading, .lowest = shading->lowest_floor};
    for (int64_t y = chunk_of(shading->highest_floor - 1);
         y >= max_int64(position.y, chunk_of(pits.lowest - 1)); y--) {
        if (!descend_layer(&pits, (trn_position){position.x, y, position.z}, error)) {
            return false;
        }
    }
    const struct column_shading before = *shading;
    for (int i = 0; i < ACROSS * ACROSS; i++) {
        int x = i % ACROSS - 1, z = i / ACROSS - 1, depth = pits.depths[z + 1][x + 1];
        for (int corner = 0; corner < 4 && depth > 0; corner++) {
            int16_t *floor = &shading->daylight_floor[clamp_int(z + corner / 2, 0, CHUNK_SIZE)]
                                                     [clamp_int(x + corner % 2, 0, CHUNK_SIZE)];
            *floor = (int16_t)min_int(*floor, floor_of_column(&before, x, z) - depth);
        }
    }
    return true;
}
