// Output files that appear whole or not at all.
#ifndef TERRANE_IO_OUTPUT_H
#define TERRANE_IO_OUTPUT_H

#include <terrane/output.h>

struct output;

// What a slip of the hand must not replace. Zeroed, it guards world files alone.
struct output_guard {
    const trn_world *source; // guards the recipe and the files that this world was read from
    const char *source_path; // and this file too; either may be NULL
    bool may_replace_world;
};

// False if the guard forbids replacing `path`. Opening checks this too: call it to refuse early.
bool output_check(const char *path, struct output_guard guard, trn_error *error);

// Begins a file that will replace `path`. Until output_finish nothing there changes, whatever
// happens to the process. A pipe or a device is written directly.
struct output *output_open(const char *path, struct output_guard guard, trn_error *error);

// The first failure is kept for output_finish to report, and all later writes return false.
bool output_write(struct output *output, const void *bytes, size_t count);
__attribute__((format(printf, 2, 3))) bool output_print(struct output *output, const char *format,
                                                        ...);
// Writes at a place without moving the end that output_write appends to. Several threads may call
// this at once, while none appends.
bool output_write_at(struct output *output, uint64_t offset, const void *bytes, size_t count);

// Counts as a write that failed with this errno, unless one has failed already. Returns false.
bool output_fail(struct output *output, int cause);

// Claims room for a file of this size, so that a full disk is found before the work is done.
bool output_reserve(struct output *output, uint64_t bytes);

// How many bytes have been appended.
uint64_t output_length(const struct output *output);

// Appends all that was appended to `source`, which is no pipe or device.
bool output_copy(struct output *output, struct output *source);

// Has output_finish leave alone a file that is there by then, and count that as success.
void output_yield(struct output *output);

// Frees the output. If the work `succeeded` and so did every write, puts the file in its place,
// waits until it and its name are on the disk, and returns true. A failed write fills in `error`,
// which is otherwise left as it is. Accepts NULL.
bool output_finish(struct output *output, bool succeeded, trn_error *error);

#endif
