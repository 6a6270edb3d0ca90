#include "base/memory.h"

#include "base/error.h"
#include "base/meter.h"
#include "base/sanitizer.h"
#include "base/sized.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, SMALL_ALIGNMENT = 16, LARGE_PIECE = 256 };

struct arena_page {
    struct arena_page *next;
    size_t capacity;
    unsigned char bytes[];
};

static void *default_allocate(void *context, size_t bytes) {
    (void)context;
    return malloc(bytes);
}

static void default_release(void *context, void *memory) {
    (void)context;
    free(memory);
}

const trn_allocator memory_default = {.allocate = default_allocate, .release = default_release};

bool memory_check_allocator(const trn_allocator *allocator, trn_error *error) {
    return !allocator || (allocator->allocate && allocator->release) ||
           error_set(error, TRN_BAD_ARGUMENT, "an allocator needs both of its functions");
}

static bool total_bytes(size_t count, size_t item_bytes, size_t *bytes) {
    return !__builtin_mul_overflow(count, item_bytes, bytes) && *bytes < PTRDIFF_MAX / 2;
}

static size_t grown_capacity(size_t capacity, size_t needed) {
    size_t doubled = capacity < 4 ? 8 : capacity * 2;
    return needed > doubled ? needed : doubled;
}

void *memory_allocate(const trn_allocator *allocator, size_t count, size_t item_bytes) {
    size_t bytes;
    if (!total_bytes(count, item_bytes, &bytes)) {
        return NULL;
    }
    void *memory = allocator->allocate(allocator->context, bytes ? bytes : 1);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void memory_release(const trn_allocator *allocator, void *memory) {
    if (memory) {
        allocator->release(allocator->context, memory);
    }
}

void *memory_reserve(const trn_allocator *allocator, void *items, size_t *capacity, size_t needed,
                     size_t item_bytes) {
    if (items && needed <= *capacity) {
        return items;
    }
    size_t grown = grown_capacity(*capacity, needed);
    void *moved = memory_allocate(allocator, grown, item_bytes);
    if (!moved) {
        return NULL;
    }
    if (items) {
        memcpy(moved, items, *capacity * item_bytes);
        memory_release(allocator, items);
    }
    *capacity = grown;
    return moved;
}

bool memory_copy_sized(void *ours, size_t our_bytes, const void *theirs, const char *type_name,
                       trn_error *error) {
    memset(ours, 0, our_bytes);
    if (!theirs) {
        return true;
    }
    if (!sized_check(theirs, type_name, error)) {
        return false;
    }
    size_t their_bytes = *(const size_t *)theirs;
    memcpy(ours, theirs, their_bytes < our_bytes ? their_bytes : our_bytes);
    return true;
}

struct arena arena_make(const trn_allocator *allocator, size_t page_bytes) {
    return (struct arena){.allocator = allocator, .page_bytes = page_bytes};
}

void arena_set_meter(struct arena *arena, struct meter *meter) {
    if (arena->meter) {
        arena->meter->bytes -= arena->reserved_bytes;
    }
    arena->meter = meter;
    if (meter) {
        meter->bytes += arena->reserved_bytes;
    }
}

static void set_reserved_bytes(struct arena *arena, size_t bytes) {
    if (arena->meter) {
        arena->meter->bytes += bytes - arena->reserved_bytes;
    }
    arena->reserved_bytes = bytes;
}

static void release_pages(struct arena *arena, struct arena_page *page) {
    while (page) {
        struct arena_page *next = page->next;
        set_reserved_bytes(arena, arena->reserved_bytes - page->capacity);
        sanitizer_allow(page->bytes, page->capacity);
        memory_release(arena->allocator, page);
        page = next;
    }
}

void arena_destroy(struct arena *arena) {
    release_pages(arena, arena->first);
    *arena = arena_make(arena->allocator, arena->page_bytes);
}

// Moves on to a page with room for `bytes`. Spare pages that are too small are given back, which
// keeps a scratch arena near the size of its largest job.
static bool turn_page(struct arena *arena, size_t bytes) {
    struct arena_page **next = arena->current ? &arena->current->next : &arena->first;
    if (!*next || (*next)->capacity < bytes) {
        release_pages(arena, *next);
        size_t capacity = bytes > arena->page_bytes ? bytes : arena->page_bytes;
        *next =
            meter_allows_bytes(arena->meter, capacity, (struct blame){0})
                ? arena->allocator->allocate(arena->allocator->context, sizeof **next + capacity)
                : NULL;
        if (!*next) {
            return false;
        }
        **next = (struct arena_page){.capacity = capacity};
        sanitizer_forbid((*next)->bytes, capacity);
        set_reserved_bytes(arena, arena->reserved_bytes + capacity);
    }
    arena->current = *next;
    arena->used_bytes = 0;
    return true;
}

void *arena_take(struct arena *arena, size_t count, size_t item_bytes) {
    size_t bytes;
    if (!total_bytes(count, item_bytes, &bytes)) {
        return NULL;
    }
    size_t alignment = bytes >= LARGE_PIECE ? CACHE_LINE : SMALL_ALIGNMENT;
    size_t most_bytes = bytes + alignment + SANITIZER_GAP;
    if ((!arena->current || arena->current->capacity - arena->used_bytes < most_bytes) &&
        !turn_page(arena, most_bytes)) {
        return NULL;
    }
    unsigned char *free_room = arena->current->bytes + arena->used_bytes;
    size_t padding = -(uintptr_t)free_room & (alignment - 1);
    arena->used_bytes += padding + bytes + SANITIZER_GAP;
    sanitizer_allow(free_room + padding, bytes);
    return free_room + padding;
}

void *arena_take_zeroed(struct arena *arena, size_t count, size_t item_bytes) {
    void *memory = arena_take(arena, count, item_bytes);
    return memory ? memset(memory, 0, count * item_bytes) : NULL;
}

char *arena_copy_text(struct arena *arena, const char *text, size_t length) {
    char *copy = arena_take(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

void *arena_reserve(struct arena *arena, void *items, size_t *capacity, size_t needed,
                    size_t item_bytes) {
    if (items && needed <= *capacity) {
        return items;
    }
    size_t grown = grown_capacity(*capacity, needed);
    void *moved = arena_take(arena, grown, item_bytes);
    if (!moved) {
        return NULL;
    }
    if (items) {
        memcpy(moved, items, *capacity * item_bytes);
    }
    *capacity = grown;
    return moved;
}

struct arena_mark arena_mark(const struct arena *arena) {
    return (struct arena_mark){.page = arena->current, .used_bytes = arena->used_bytes};
}

void arena_rewind(struct arena *arena, struct arena_mark mark) {
    if (SANITIZER_GAP > 0 && arena->current) {
        struct arena_page *page = mark.page ? mark.page : arena->first;
        for (size_t kept = mark.used_bytes; page != arena->current; page = page->next, kept = 0) {
            sanitizer_forbid(page->bytes + kept, page->capacity - kept);
        }
        size_t kept = page == mark.page ? mark.used_bytes : 0;
        sanitizer_forbid(page->bytes + kept, arena->used_bytes - kept);
    }
    arena->current = mark.page;
    arena->used_bytes = mark.used_bytes;
}
