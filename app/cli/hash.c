// terrane hash: one digest of every block in a box. It is the sum of the digests of the box's
// pieces, so that they may arrive in any order.
#include "cli/frame/command.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

static const struct command_option options[] = {
    OPTION_BOX,
    {"order", "forward|reverse|shuffle", VALUE_CHOICE, "the order in which chunks are asked for",
     .fallback = "forward"},
    {0},
};

enum { LANES = 4, ROUND_BYTES = LANES * 16, CHUNK_COUNT_BITS = 36 };

static const uint64_t GOLDEN = UINT64_C(0x9e3779b97f4a7c15);

// SplitMix64's finaliser.
static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static uint64_t combine(uint64_t digest, uint64_t value) {
    return mix(digest + GOLDEN * (value + 1));
}

__extension__ typedef unsigned __int128 wide_product;

// One multiplication for 16 bytes, with both halves of the product kept, as in wyhash.
static inline void absorb(uint64_t lanes[LANES], const unsigned char *bytes) {
    for (int i = 0; i < LANES; i++) {
        uint64_t words[2];
        memcpy(words, bytes + i * sizeof words, sizeof words);
        wide_product product = (wide_product)(words[0] ^ GOLDEN) * (words[1] ^ lanes[i]);
        lanes[i] = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
}

static uint64_t digest_bytes(uint64_t salt, const unsigned char *bytes, size_t count) {
    uint64_t lanes[LANES];
    for (int i = 0; i < LANES; i++) {
        lanes[i] = combine(salt, (uint64_t)i);
    }
    for (; count >= ROUND_BYTES; bytes += ROUND_BYTES, count -= ROUND_BYTES) {
        absorb(lanes, bytes);
    }
    unsigned char tail[ROUND_BYTES] = {0};
    memcpy(tail, bytes, count);
    absorb(lanes, tail);
    for (int i = 0; i < LANES; i++) {
        salt = combine(salt, lanes[i]);
    }
    return salt;
}

static bool add_piece(void *context, const trn_piece *piece) {
    const trn_box *box = &piece->box;
    const int64_t place[] = {box->x, box->z, box->y, box->width, box->depth, box->height};
    uint64_t salt = 0;
    for (size_t i = 0; i < sizeof place / sizeof *place; i++) {
        salt = combine(salt, (uint64_t)place[i]);
    }
    size_t bytes = (size_t)(box->width * box->height * box->depth) * sizeof(trn_block);
    // A piece may be uniform without the generator's knowing, and must digest the same either way.
    bool is_uniform = piece->is_uniform ||
                      memcmp(piece->blocks, piece->blocks + 1, bytes - sizeof(trn_block)) == 0;
    atomic_fetch_add((_Atomic uint64_t *)context,
                     is_uniform ? combine(~salt, piece->blocks[0])
                                : digest_bytes(salt, (const unsigned char *)piece->blocks, bytes));
    return true;
}

// ---- Asking for the chunks one at a time, in an order that must not change the digest.

enum chunk_order { ORDER_FORWARD, ORDER_REVERSE, ORDER_SHUFFLE };

struct chunk_walk {
    trn_world *world;
    enum chunk_order order;
    trn_batch batch;
    int64_t counts[3]; // of chunks along x, y and z
    uint64_t count;
};

// A permutation of 0 to count - 1 that needs no table: a one-to-one scramble of just enough bits,
// repeated until it lands in range.
static uint64_t shuffled(uint64_t index, uint64_t count) {
    int bits = 64 - __builtin_clzll(count);
    uint64_t mask = (UINT64_C(1) << bits) - 1;
    do {
        for (int round = 0; round < 3; round++) {
            index = (index * GOLDEN + 1) & mask;
            index ^= index >> (bits / 2 + 1);
        }
    } while (index >= count);
    return index;
}

// Narrows a box's extent along one axis to its part in the nth chunk that it touches.
static void narrow_to_chunk(int64_t *start, int64_t *length, int64_t nth) {
    int64_t low = (*start & -TRN_CHUNK_SIZE) + nth * TRN_CHUNK_SIZE, high = low + TRN_CHUNK_SIZE;
    int64_t end = *start + *length;
    *start = low > *start ? low : *start;
    *length = (high < end ? high : end) - *start;
}

static int64_t count_chunks(int64_t start, int64_t length) {
    return (start + length - 1 - (start & -TRN_CHUNK_SIZE)) / TRN_CHUNK_SIZE + 1;
}

static bool visit_chunk(void *context, uint64_t step, trn_error *error) {
    const struct chunk_walk *walk = context;
    bool is_reverse = walk->order == ORDER_REVERSE;
    int64_t index = (int64_t)(is_reverse ? walk->count - 1 - step : shuffled(step, walk->count));
    int64_t stack = index / walk->counts[1];
    trn_batch batch = walk->batch;
    narrow_to_chunk(&batch.box.x, &batch.box.width, stack % walk->counts[0]);
    narrow_to_chunk(&batch.box.y, &batch.box.height, index % walk->counts[1]);
    narrow_to_chunk(&batch.box.z, &batch.box.depth, stack / walk->counts[0]);
    return trn_world_generate(walk->world, &batch, error);
}

static bool generate(struct call *call, struct chunk_walk *walk, trn_error *error) {
    if (walk->order != ORDER_FORWARD) {
        return call_in_parallel(call, "Generating", walk->count, visit_chunk, walk, error);
    }
    walk->batch.progress = call_progress(call, "Generating");
    return trn_world_generate(walk->world, &walk->batch, error);
}

static int run(struct call *call) {
    trn_world *world = call_world(call);
    if (!world) {
        return EXIT_FAILED;
    }
    _Atomic uint64_t sum = 0;
    trn_box box = call_value(call, "box")->box;
    struct chunk_walk walk = {world,
                              (enum chunk_order)call_value(call, "order")->choice,
                              {sizeof(trn_batch), box, add_piece, .context = (void *)&sum},
                              {count_chunks(box.x, box.width), count_chunks(box.y, box.height),
                               count_chunks(box.z, box.depth)}};
    double count = (double)walk.counts[0] * (double)walk.counts[1] * (double)walk.counts[2];
    if (count > ldexp(1, CHUNK_COUNT_BITS)) {
        return call_fail_with(call, "the box touches %.3g chunks, and the limit for a hash is 2^%d",
                              count, CHUNK_COUNT_BITS);
    }
    walk.count = (uint64_t)count;
    trn_error error;
    if (!generate(call, &walk, &error)) {
        return call_fail(call, &error);
    }
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, mix(sum));
    if (call_wants_json(call)) {
        return call_print_json(call, json_pack("{ss}", "hash", text));
    }
    call_print(call, "%s\n", text);
    return EXIT_DONE;
}

const struct command hash_commands[] = {
    {
        .name = "hash",
        .summary = "generate every block in a box and print one digest of them",
        .details = "The digest is the same in any order, on any number of threads and on any "
                   "machine. It is a fast one, made to find accidents and not forgeries.",
        .example = "--seed 7 --box -256,-64,-256,512,256,512",
        .options = options,
        .takes_world = true,
        .run = run,
    },
    {0},
};
