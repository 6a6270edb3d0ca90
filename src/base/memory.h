// All of the library's memory comes through the host's allocator, singly or from an arena.
#ifndef TERRANE_BASE_MEMORY_H
#define TERRANE_BASE_MEMORY_H

#include <terrane/base.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// malloc and free.
extern const trn_allocator memory_default;

// Fails if a host's allocator lacks a function. Accepts NULL.
bool memory_check_allocator(const trn_allocator *allocator, trn_error *error);

// Zeroed room for `count` items, or NULL.
void *memory_allocate(const trn_allocator *allocator, size_t count, size_t item_bytes);
// Accepts NULL.
void memory_release(const trn_allocator *allocator, void *memory);

// Returns `items`, moved if need be so that it has room for `needed`, and updates `capacity`. On
// failure returns NULL and leaves both as they were.
void *memory_reserve(const trn_allocator *allocator, void *items, size_t *capacity, size_t needed,
                     size_t item_bytes);

#define MEMORY_NEW(allocator, type, count) ((type *)memory_allocate(allocator, count, sizeof(type)))

// Copies a caller's struct that begins with its size into ours, which may be longer or shorter.
// What the caller's lacks becomes zero, as does everything when `theirs` is NULL.
bool memory_copy_sized(void *ours, size_t our_bytes, const void *theirs, const char *type_name,
                       trn_error *error);

// Memory that is freed all at once. As a worker's scratch it is a stack: take a mark, allocate,
// rewind. Rewinding keeps the pages, so work that repeats stops calling the allocator.
struct arena {
    const trn_allocator *allocator;
    size_t page_bytes;     // the least that it asks of the allocator
    size_t reserved_bytes; // what it holds now
    struct arena_page *first, *current;
    size_t used_bytes;   // of the current page
    struct meter *meter; // limits its growth; may be NULL
};

struct arena_mark {
    struct arena_page *page;
    size_t used_bytes;
};

struct arena arena_make(const trn_allocator *allocator, size_t page_bytes);
void arena_destroy(struct arena *arena);
// Moves the arena's memory from its present meter's count to this one's. Either may be NULL.
void arena_set_meter(struct arena *arena, struct meter *meter);

// Room for `count` items, or NULL. Large pieces start on a cache line.
void *arena_take(struct arena *arena, size_t count, size_t item_bytes);
void *arena_take_zeroed(struct arena *arena, size_t count, size_t item_bytes);
// A copy of `length` bytes with a zero after them, or NULL.
char *arena_copy_text(struct arena *arena, const char *text, size_t length);
// As memory_reserve. The old items stay in the arena until it is rewound.
void *arena_reserve(struct arena *arena, void *items, size_t *capacity, size_t needed,
                    size_t item_bytes);

#define ARENA_TAKE(arena, type, count) ((type *)arena_take(arena, (size_t)(count), sizeof(type)))
#define ARENA_NEW(arena, type, count)                                                              \
    ((type *)arena_take_zeroed(arena, (size_t)(count), sizeof(type)))

struct arena_mark arena_mark(const struct arena *arena);
void arena_rewind(struct arena *arena, struct arena_mark mark);

#endif
