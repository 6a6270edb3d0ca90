// Output files that appear whole or not at all. For the terrane program: not installed.
#ifndef TERRANE_TOOLS_OUTPUT_H
#define TERRANE_TOOLS_OUTPUT_H

#include "base.h"

struct output;

// Begins a file that will replace `path`. Until output_finish nothing there changes, whatever
// happens to the process. A pipe or a device is written directly.
struct output *output_open(const char *path, trn_error *error);

// False if `path` is a world, which a slip of the hand must not replace.
bool output_spares_worlds(const char *path, trn_error *error);

// The first failure is kept for output_finish to report, and all later writes return false.
bool output_write(struct output *output, const void *bytes, size_t count);
__attribute__((format(printf, 2, 3))) bool output_print(struct output *output, const char *format,
                                                        ...);
// Writes at a place without moving the end that output_write appends to. Several threads may call
// this at once, while none appends.
bool output_write_at(struct output *output, uint64_t offset, const void *bytes, size_t count);

// Claims room for a file of this size, so that a full disk is found before the work is done.
bool output_reserve(struct output *output, uint64_t bytes);

// How many bytes have been appended.
uint64_t output_length(const struct output *output);

// Appends all that was appended to `source`, which is no pipe or device.
bool output_copy(struct output *output, struct output *source);

// Has output_finish leave alone a file that is there by then, and count that as success.
void output_yield(struct output *output);

// Waits until what has been written is on the disk, for a file that could not be made again.
bool output_make_durable(struct output *output);

// Frees the output. If the work `succeeded` and so did every write, puts the file in its place and
// returns true. A failed write fills in `error`, which is otherwise left as it is. Accepts NULL.
bool output_finish(struct output *output, bool succeeded, trn_error *error);

#endif
