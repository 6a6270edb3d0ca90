// Reading whole boxes: into one array, or piece by piece.
#include "base/error.h"
#include "world/sweep.h"

#include <string.h>

// An array of more blocks than this will not stay in the processor's caches.
enum { LARGE_VOLUME = 1 << 23 };
enum { PREFETCHED_ROWS = 8 };

static void fill_row(trn_block *row, int64_t length, trn_block block) {
    for (int64_t i = 0; i < length; i++) {
        row[i] = block;
    }
}

static void copy_row(trn_block *row, const trn_block *from, int length) {
    if (length == CHUNK_SIZE) {
        // In WebAssembly, even a memcpy of this known size would be a call into the engine.
        typedef trn_block whole_row __attribute__((vector_size(2 * CHUNK_SIZE), aligned(2)));
        *(whole_row *)row = *(const whole_row *)from;
    } else {
        memcpy(row, from, (size_t)length * sizeof *row);
    }
}

// The processor cannot foresee rows that lie so far apart. Streaming stores would need no reading,
// but take three times as long on a Xeon unless the host's array starts on a cache line.
static void prefetch_row(const trn_block *row, int64_t length) {
    for (int64_t x = 0; x < length; x += CHUNK_SIZE) {
        __builtin_prefetch(row + x, 1);
    }
    __builtin_prefetch(row + length - 1, 1);
}

// An array over a box.
struct block_reading {
    trn_box box;
    trn_block *blocks;
};

// Where one chunk's rows are. A uniform chunk has one for all.
struct source {
    const trn_block *first;
    int row_stride, length;
    trn_block uniform[CHUNK_SIZE];
};

static void open_source(const struct sweep_step *step, struct source *source) {
    trn_box part = step->part;
    fill_row(source->uniform, CHUNK_SIZE, step->chunk.fill);
    int first = chunk_index(within_chunk(part.x), within_chunk(part.y), within_chunk(part.z));
    source->first = step->chunk.is_uniform ? source->uniform : step->chunk.blocks + first;
    source->row_stride = step->chunk.is_uniform ? 0 : CHUNK_SIZE;
    source->length = (int)part.width;
}

// One chunk's row is a single cache line, or parts of two. Memory takes a rank's at a higher rate.
static void copy_rank(const struct sweep_step *rank, struct block_reading reading) {
    struct source sources[RANK_LIMIT], *end = sources;
    int64_t width = 0;
    for (const struct sweep_step *step = rank; step; step = step->next) {
        open_source(step, end++);
        width += step->part.width;
    }
    trn_box part = rank->part, box = reading.box;
    trn_block *corner = reading.blocks +
                        ((part.y - box.y) * box.depth + part.z - box.z) * box.width +
                        (part.x - box.x);
    for (int y = 0; y < part.height; y++) {
        for (int z = 0; z < part.depth; z++) {
            bool wraps = z + PREFETCHED_ROWS >= part.depth;
            int64_t later_y = y + wraps, later_z = z + PREFETCHED_ROWS - wraps * part.depth;
            if (later_y < part.height && later_z < part.depth) {
                prefetch_row(corner + (later_y * box.depth + later_z) * box.width, width);
            }
            trn_block *row = corner + (y * box.depth + z) * box.width;
            for (const struct source *source = sources; source < end; source++) {
                copy_row(row, source->first + (y * CHUNK_SIZE + z) * source->row_stride,
                         source->length);
                row += source->length;
            }
        }
    }
}

static bool read_rank(void *context, struct sweep_step *rank, trn_error *error) {
    (void)error;
    copy_rank(rank, *(const struct block_reading *)context);
    return true;
}

bool trn_world_read(trn_world *world, const trn_box *box, trn_block *blocks, trn_error *error) {
    if (!trn_box_check(box, error)) {
        return false;
    }
    double volume = (double)box->width * (double)box->height * (double)box->depth;
    struct block_reading reading = {*box, blocks};
    struct sweep_plan plan = {*box, read_rank, &reading,
                              .rank_width = volume > LARGE_VOLUME ? RANK_LIMIT : 1};
    return sweep_box(world, plan, error);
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
        copy_rank(step, (struct block_reading){part, spare->cut});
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
    return sweep_box(world, (struct sweep_plan){ours.box, hand_over, &ours, ours.progress}, error);
}

// Cuts a span to the part from -limit up to limit. The length is positive, and no sum overflows.
static void clip_span(int64_t *start, int64_t *length, int64_t limit) {
    int64_t end = *start > limit - *length ? limit : *start + *length;
    *start = max_int64(*start, -limit);
    *length = end > *start ? end - *start : 0;
}

bool world_chunks_touched(const trn_box *box, trn_box *chunks, trn_error *error) {
    if (box_is_empty(*box)) {
        return trn_box_check(box, error);
    }
    trn_box within = *box;
    clip_span(&within.x, &within.width, TRN_HORIZONTAL_LIMIT);
    clip_span(&within.y, &within.height, TRN_VERTICAL_LIMIT);
    clip_span(&within.z, &within.depth, TRN_HORIZONTAL_LIMIT);
    *chunks = box_is_empty(within) ? (trn_box){0} : box_chunks(within);
    return true;
}
