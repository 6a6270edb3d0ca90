// What a fuzz target is. It reports a finding with `expect`, which ends the process.
#ifndef TERRANE_TESTS_FUZZ_H
#define TERRANE_TESTS_FUZZ_H

#include "support/worlds.h"

// libFuzzer chose the name. Returns 0.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

// A copy with a zero after it, for the caller to free.
static inline char *fuzz_text(const uint8_t *bytes, size_t count) {
    char *text = calloc(count + 1, 1);
    expect(text, "out of memory");
    return memcpy(text, bytes, count);
}

// No input may run the library out of memory, or be refused without a reason.
static inline void expect_reason(const trn_error *error) {
    expect(error->status != TRN_OK && error->status != TRN_OUT_OF_MEMORY && error->message[0],
           "refused with status %d: %s", error->status, error->message);
}

// The world of a recipe and its files, or NULL if it is refused.
static inline trn_world *fuzz_world(trn_file recipe, const trn_file *files, size_t file_count) {
    trn_error error = {0};
    trn_world *world = trn_world_create(&(trn_world_options){.size = sizeof(trn_world_options),
                                                             .recipe = &recipe,
                                                             .files = files,
                                                             .file_count = file_count,
                                                             .threads = TRN_NO_THREADS},
                                        &error);
    if (!world) {
        expect_reason(&error);
    }
    return world;
}

#endif
