// Types that every part of the API uses: errors, positions, and what a host may supply. These rules
// hold in every header unless it says otherwise, and docs/api.md has them in full.
//
// Y is up, the axes are right-handed, and a block is a metre. Block (x, y, z) fills the space from
// that point to (x + 1, y + 1, z + 1). Lengths are in blocks.
//
// A call keeps no pointer that it is given. Only `error` may be NULL. Any call that takes an
// `error` may fail with TRN_OUT_OF_MEMORY or TRN_BAD_ARGUMENT, and with TRN_BEYOND_LIMIT for a
// place outside the world. A later release may raise any other limit. A call that generates may
// also be stopped by the world's budget: see budget.h.
//
// A struct that begins with `size` may grow at its end. Set `size` to its sizeof, even for a
// result, and leave the members that you do not need at zero. So may a struct marked "the library's
// own": read it through the pointer that you are given, and never make or copy one to pass back.
// Every other struct is fixed for good.
#ifndef TERRANE_BASE_H
#define TERRANE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of these headers. trn_version gives the library's.
#define TRN_VERSION_MAJOR 0
#define TRN_VERSION_MINOR 1
#define TRN_VERSION_PATCH 0

#ifdef __cplusplus
#define TRN_LINKAGE extern "C"
#else
#define TRN_LINKAGE extern
#endif
// Only the build of the libraries defines this. A host needs no mark on what it calls.
#ifndef TRN_EXPORT
#define TRN_EXPORT
#endif
#define TRN_API TRN_LINKAGE TRN_EXPORT

// Blocks lie at -limit <= coordinate < limit.
#define TRN_HORIZONTAL_LIMIT (INT64_C(1) << 40)
#define TRN_VERTICAL_LIMIT 32768

// A chunk is a cube with this many blocks along each edge.
#define TRN_CHUNK_SIZE 32

// A later release may add to any enum that has no _COUNT.
typedef enum trn_status {
    TRN_OK,
    TRN_BAD_ARGUMENT,
    TRN_BAD_RECIPE,   // the recipe, or a file that it names
    TRN_BEYOND_LIMIT, // the message names the limit
    TRN_OUT_OF_MEMORY,
    TRN_FILE_ERROR, // the system refused a read or a write
    TRN_DAMAGED,    // a world file, a stored chunk or a peer's bytes
    TRN_BUSY,       // another writer has the file
    TRN_NOT_FOUND,
    TRN_CANCELLED,  // by a callback of the caller's, or by trn_budget_cancel
    TRN_NOT_LOADED, // a handle that never waits would have had to
    TRN_MISMATCH,   // a peer's world, or a file's, is not the same as this one
} trn_status;

#ifdef __cplusplus
static_assert(sizeof(trn_status) == 4, "Terrane's enums have 32 bits");
#else
_Static_assert(sizeof(trn_status) == 4, "Terrane's enums have 32 bits");
#endif

// A call that can fail returns false or NULL and fills in the error that it was given, unless that
// is NULL. Success leaves it alone. The message is UTF-8, and begins with "FILE:LINE:COLUMN: "
// where a place exists.
typedef struct trn_error {
    trn_status status;
    int32_t line; // from 1; 0 where there is no place
    int32_t column;
    char message[1012];
} trn_error;

// A block's id: its place in the recipe's list of blocks. Air is always 0.
typedef uint16_t trn_block;

typedef struct trn_position {
    int64_t x, y, z;
} trn_position;

// A place or a direction, in blocks.
typedef struct trn_vector {
    double x, y, z;
} trn_vector;

// The lowest corner, then the size along x, y and z. An array of a box's blocks is indexed
// [y][z][x].
typedef struct trn_box {
    int64_t x, y, z;
    int64_t width, height, depth;
} trn_box;

// Evenly spaced samples from a lowest corner. An array of their values is indexed [y][z][x].
typedef struct trn_grid {
    int64_t x, y, z;
    int32_t width, height, depth; // samples along x, y and z; a height of 0 counts as 1
    int32_t step;                 // blocks between samples; 0 counts as 1
} trn_grid;

// An sRGB colour.
typedef struct trn_color {
    uint8_t red, green, blue, alpha;
} trn_color;

// A host's memory. Both functions are called from any thread. `allocate` aligns as malloc does and
// returns NULL on failure.
typedef struct trn_allocator {
    void *(*allocate)(void *context, size_t bytes);
    void (*release)(void *context, void *memory);
    void *context;
} trn_allocator;

// A host's job system. `submit` is called from any thread, and must see that `task(argument)` runs
// once, later, on some other thread or after `submit` has returned.
typedef struct trn_job_system {
    void (*submit)(void *context, void (*task)(void *argument), void *argument);
    void *context;
} trn_job_system;

// Follows long work. `report` gets the share that is done, from 0 to 1, from one thread at a time,
// and returns false to end the work with TRN_CANCELLED. It may be NULL.
typedef struct trn_progress {
    bool (*report)(void *context, double done);
    void *context;
} trn_progress;

// The library's version, such as "0.1.0". The string is never freed. Any thread.
TRN_API const char *trn_version(void);

// Reads the seed that a person means by `text`. A whole number of 64 bits, signed or not, is that
// number however it is written: +1000, 1e3, 1,000, 1000.0 or 0x3e8. Other text is hashed, and its
// case counts. Spaces and line ends around the text do not, nor do invisible marks, full-width
// forms, the kind of dash, space or quote, or how accents are composed. Fails, with the cause, for
// text that is empty, not UTF-8, over 4,096 characters or unclear, such as 1.000. Any thread.
TRN_API bool trn_seed_read(const char *text, uint64_t *seed, trn_error *error);

// The same for a host that cannot ask again: text that trn_seed_read refuses is hashed.
TRN_API uint64_t trn_seed_from_text(const char *text);

// The one of `names` that a mistyped name most likely stands for, the first if several are as
// likely, or NULL if none is near. The library's own messages suggest names so. Any thread.
TRN_API const char *trn_nearest_name(const char *typed, const char *const *names, size_t count);

#endif
