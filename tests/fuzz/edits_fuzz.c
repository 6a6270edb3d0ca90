// A chunk's edits from a peer. The first byte is the format's own, and the check that follows it is
// put in here, since no fuzzer would guess it. Bytes that are refused must change nothing, and what
// is accepted must encode to bytes that give a second world the same chunk.
#include "fuzz/fuzz.h"
#include "support/sandbox.h"

#include <terrane/sync.h>

static const trn_position chunk = {-1, -1, 3}; // has ground, sea and a shore
static const trn_box box = {-32, -32, 96, 32, 32, 32};

static size_t encode(trn_world *world, uint8_t *bytes) {
    size_t count;
    trn_error error;
    expect(trn_world_encode_edits(world, chunk, true, bytes, TRN_EDITS_BYTE_LIMIT, &count, &error),
           "%s", error.message);
    expect(count <= TRN_EDITS_BYTE_LIMIT, "%zu bytes", count);
    return count;
}

static void expect_same_copy(trn_world *world, trn_world *copy) {
    static uint8_t sent[TRN_EDITS_BYTE_LIMIT], again[TRN_EDITS_BYTE_LIMIT];
    size_t count = encode(world, sent);
    trn_error error;
    expect(trn_world_apply_edits(copy, chunk, sent, count, &error), "%s", error.message);
    trn_block *ours = test_read(world, box), *theirs = test_read(copy, box);
    expect(memcmp(ours, theirs, sizeof(trn_block[32][32][32])) == 0, "the blocks differ");
    expect(encode(copy, again) == count && memcmp(sent, again, count) == 0, "the records differ");
    free(ours);
    free(theirs);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    // Making these takes far longer than an input does. Each input leaves `world` as generated.
    static trn_world *world, *copy;
    static uint8_t untouched[TRN_EDITS_BYTE_LIMIT];
    static size_t untouched_count;
    static uint64_t since;
    if (!world) {
        world = fuzz_world(sandbox_recipe, NULL, 0);
        copy = fuzz_world(sandbox_recipe, NULL, 0);
        untouched_count = encode(world, untouched);
    }
    trn_error error = {0};
    if (!trn_world_check_fingerprint(world, bytes, count, &error)) {
        expect_reason(&error);
    }
    uint8_t *input = malloc(count + !count); // of just its size, for the sanitizer
    expect(input, "out of memory");
    memcpy(input, bytes, count);
    if (count >= 5 && input[1] != 0xff) {
        memcpy(input + 1, untouched + 1, 4);
    }
    trn_position changed;
    if (trn_world_apply_edits(world, chunk, input, count, &error)) {
        expect_same_copy(world, copy);
        expect(trn_world_apply_edits(world, chunk, untouched, untouched_count, &error), "%s",
               error.message);
        trn_world_poll_changes(world, &since, &changed, 1);
    } else {
        expect_reason(&error);
    }
    expect(!trn_world_poll_changes(world, &since, &changed, 1), "something else has changed");
    free(input);
    return 0;
}
