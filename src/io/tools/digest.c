// The digest of a box is the sum of its pieces' digests, so that they may arrive in any order.
#include <terrane/tools_digest.h>

#include "base/coordinates.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/jobs.h"

#include <stdatomic.h>
#include <string.h>

enum { LANES = 4, ROUND_BYTES = LANES * 16, CHUNK_COUNT_BITS = 36 };

__extension__ typedef unsigned __int128 wide_product;

// One multiplication for 16 bytes, with both halves of the product kept, as in wyhash.
static inline void absorb(uint64_t lanes[LANES], const unsigned char *bytes) {
    for (int i = 0; i < LANES; i++) {
        uint64_t words[2];
        memcpy(words, bytes + i * sizeof words, sizeof words);
        wide_product product = (wide_product)(words[0] ^ HASH_GOLDEN) * (words[1] ^ lanes[i]);
        lanes[i] = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
}

static uint64_t digest_bytes(uint64_t salt, const unsigned char *bytes, size_t count) {
    uint64_t lanes[LANES];
    for (int i = 0; i < LANES; i++) {
        lanes[i] = hash_combine(salt, (uint64_t)i);
    }
    for (; count >= ROUND_BYTES; bytes += ROUND_BYTES, count -= ROUND_BYTES) {
        absorb(lanes, bytes);
    }
    unsigned char tail[ROUND_BYTES] = {0};
    memcpy(tail, bytes, count);
    absorb(lanes, tail);
    for (int i = 0; i < LANES; i++) {
        salt = hash_combine(salt, lanes[i]);
    }
    return salt;
}

static bool add_piece(void *context, const trn_piece *piece) {
    const trn_box *box = &piece->box;
    uint64_t salt =
        hash_cell3(hash_cell3(0, box->x, box->y, box->z), box->width, box->height, box->depth);
    size_t bytes = (size_t)(box->width * box->height * box->depth) * sizeof(trn_block);
    // A piece may be uniform without the generator's knowing, and must digest the same either way.
    bool is_uniform = piece->is_uniform ||
                      memcmp(piece->blocks, piece->blocks + 1, bytes - sizeof(trn_block)) == 0;
    atomic_fetch_add((_Atomic uint64_t *)context,
                     is_uniform ? hash_combine(~salt, piece->blocks[0])
                                : digest_bytes(salt, (const unsigned char *)piece->blocks, bytes));
    return true;
}

// Asks for one chunk at a time, from several threads.
struct walk {
    trn_world *world;
    const struct digest_options *options;
    trn_batch batch;
    trn_box chunks;
    uint64_t count;
    atomic_bool is_reporting, has_failed;
    trn_error error; // the first
};

// A permutation of 0 to count - 1 that needs no table: a one-to-one scramble of just enough bits,
// repeated until it lands in range.
static uint64_t shuffled(uint64_t index, uint64_t count) {
    int bits = 64 - __builtin_clzll(count);
    uint64_t mask = (UINT64_C(1) << bits) - 1;
    do {
        for (int round = 0; round < 3; round++) {
            index = (index * HASH_GOLDEN + 1) & mask;
            index ^= index >> (bits / 2 + 1);
        }
    } while (index >= count);
    return index;
}

static bool report(struct walk *walk, size_t step, trn_error *error) {
    const trn_progress *progress = &walk->options->progress;
    if (!progress->report || atomic_exchange(&walk->is_reporting, true)) {
        return true;
    }
    bool goes_on = progress->report(progress->context, (double)step / (double)walk->count);
    walk->is_reporting = false;
    return goes_on || error_set(error, TRN_CANCELLED, "cancelled");
}

static bool visit_chunk(void *context, size_t step, struct arena *scratch) {
    (void)scratch;
    struct walk *walk = context;
    const trn_box *chunks = &walk->chunks;
    int64_t index = (int64_t)(walk->options->order == DIGEST_REVERSE ? walk->count - 1 - step
                                                                     : shuffled(step, walk->count));
    int64_t stack = index / chunks->height;
    trn_position chunk = {chunks->x + stack % chunks->width, chunks->y + index % chunks->height,
                          chunks->z + stack / chunks->width};
    trn_batch batch = walk->batch;
    batch.box = box_overlap(batch.box, chunk_box(chunk));
    trn_error error;
    if (trn_world_generate(walk->world, &batch, &error) && report(walk, step, &error)) {
        return true;
    }
    if (!atomic_exchange(&walk->has_failed, true)) {
        walk->error = error;
    }
    return false;
}

static bool walk_chunks(struct walk *walk, trn_error *error) {
    error_out_of_memory(&walk->error);
    struct jobs *jobs =
        jobs_create(&memory_default, trn_world_describe(walk->world)->threads, NULL);
    bool walked = jobs && jobs_for(jobs, walk->count, visit_chunk, walk);
    jobs_destroy(jobs);
    if (!walked && error) {
        *error = walk->error;
    }
    return walked;
}

bool digest_box(trn_world *world, const struct digest_options *options, uint64_t *digest,
                trn_error *error) {
    if (!trn_box_check(&options->box, error)) {
        return false;
    }
    trn_box chunks = box_chunks(options->box);
    double count = (double)chunks.width * (double)chunks.height * (double)chunks.depth;
    if (count > ldexp(1, CHUNK_COUNT_BITS)) {
        return error_set(error, TRN_BEYOND_LIMIT,
                         "the box touches %.3g chunks, and the limit for a hash is 2^%d", count,
                         CHUNK_COUNT_BITS);
    }
    _Atomic uint64_t sum = 0;
    trn_batch batch = {sizeof batch, options->box, add_piece, .context = (void *)&sum};
    bool done;
    if (options->order == DIGEST_FORWARD) {
        batch.progress = options->progress;
        done = trn_world_generate(world, &batch, error);
    } else {
        done = walk_chunks(&(struct walk){world, options, batch, chunks, .count = (uint64_t)count},
                           error);
    }
    *digest = hash_mix(sum);
    return done;
}
