// Reading whole boxes: into one array, or piece by piece.
#include "base/error.h"
#include "world/sweep.h"

#include <string.h>

static void fill_row(trn_block *row, int64_t length, trn_block block) {
    for (int64_t i = 0; i < length; i++) {
        row[i] = block;
    }
}

// A length that the compiler knows makes the copy a few instructions in place of a call.
static void copy_row(trn_block *row, const trn_block *from, int64_t length) {
    if (length == CHUNK_SIZE) {
        memcpy(row, from, CHUNK_SIZE * sizeof *row);
    } else {
        memcpy(row, from, (size_t)length * sizeof *row);
    }
}

// Copies a step's blocks into an array over `box`, which holds them. In a large box each row is a
// miss that the processor cannot foresee, so the level above is fetched meanwhile.
static void copy_part(const struct sweep_step *step, trn_box box, trn_block *blocks) {
    trn_box part = step->part;
    trn_block uniform_row[CHUNK_SIZE];
    fill_row(uniform_row, CHUNK_SIZE, step->chunk.fill);
    bool is_uniform = step->chunk.is_uniform;
    for (int64_t y = part.y; y < part.y + part.height; y++) {
        trn_block *row =
            blocks + ((y - box.y) * box.depth + part.z - box.z) * box.width + (part.x - box.x);
        int64_t ahead = y + 1 < part.y + part.height ? box.depth * box.width : 0;
        int first = chunk_index(within_chunk(part.x), within_chunk(y), within_chunk(part.z));
        for (int64_t z = 0; z < part.depth; z++) {
            trn_block *to = row + z * box.width;
            __builtin_prefetch(to + ahead, 1);
            __builtin_prefetch(to + ahead + part.width - 1, 1);
            copy_row(to, is_uniform ? uniform_row : step->chunk.blocks + first + z * CHUNK_SIZE,
                     part.width);
        }
    }
}

struct reading {
    trn_box box;
    trn_block *blocks;
};

static bool read_part(void *context, struct sweep_step *step, trn_error *error) {
    (void)error;
    const struct reading *reading = context;
    copy_part(step, reading->box, reading->blocks);
    return true;
}

bool trn_world_read(trn_world *world, const trn_box *box, trn_block *blocks, trn_error *error) {
    struct reading reading = {*box, blocks};
    return trn_box_check(box, error) &&
           sweep_box(world, *box, read_part, &reading, (trn_progress){0}, error);
}

// A thread's arrays for the pieces that are not a chunk's own array. Most chunks of a tall box are
// all air or all rock, and handing out the same filled array again costs nothing.
struct spare_arrays {
    trn_block cut[CHUNK_VOLUME];
    trn_block uniform[2][CHUNK_VOLUME]; // air, and the last other block
    bool is_filled[2];
};

static const trn_block *piece_blocks(struct sweep_step *step) {
    trn_box part = step->part;
    if (!step->chunk.is_uniform && part.width * part.height * part.depth == CHUNK_VOLUME) {
        return step->chunk.blocks;
    }
    struct spare_arrays *spare = step->memo;
    if (!spare) {
        step->memo = spare = ARENA_TAKE(step->scratch, struct spare_arrays, 1);
        if (!spare) {
            return NULL;
        }
        spare->is_filled[0] = spare->is_filled[1] = false;
    }
    if (!step->chunk.is_uniform) {
        copy_part(step, part, spare->cut);
        return spare->cut;
    }
    int which = step->chunk.fill != AIR;
    if (!spare->is_filled[which] || spare->uniform[which][0] != step->chunk.fill) {
        fill_row(spare->uniform[which], CHUNK_VOLUME, step->chunk.fill);
        spare->is_filled[which] = true;
    }
    return spare->uniform[which];
}

static bool hand_over(void *context, struct sweep_step *step, trn_error *error) {
    const trn_batch *batch = context;
    trn_piece piece = {step->part, piece_blocks(step), step->chunk.is_uniform};
    if (!piece.blocks) {
        return error_out_of_memory(error);
    }
    return batch->receive(batch->context, &piece) || error_set(error, TRN_CANCELLED, "cancelled");
}

bool trn_world_generate(trn_world *world, const trn_batch *batch, trn_error *error) {
    trn_batch ours;
    if (!memory_copy_sized(&ours, sizeof ours, batch, "trn_batch", error) ||
        !trn_box_check(&ours.box, error)) {
        return false;
    }
    if (!ours.receive) {
        return error_set(error, TRN_BAD_ARGUMENT, "a batch needs a `receive` function");
    }
    return sweep_box(world, ours.box, hand_over, &ours, ours.progress, error);
}
