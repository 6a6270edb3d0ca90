// First-fit allocation of pages in a buffer that grows by half when it is full.
#include "view/pool.h"

#include <stdlib.h>
#include <string.h>

// The limit keeps the index of every vertex, up to eight to an item, within an int.
enum { FIRST_PAGES = 4096, PAGE_LIMIT = (1 << 27) / PAGE_ITEMS };

void pool_destroy(struct pool *pool) {
    glDeleteBuffers(2, (GLuint[]){pool->items, pool->owners});
    free(pool->gaps);
}

static uint32_t pages_for(uint32_t count) {
    return (count + PAGE_ITEMS - 1) / PAGE_ITEMS;
}

static void remove_gap(struct pool *pool, size_t index) {
    pool->gap_count--;
    memmove(pool->gaps + index, pool->gaps + index + 1,
            (pool->gap_count - index) * sizeof *pool->gaps);
}

static void join_to_next(struct pool *pool, size_t index) {
    trn_span *gap = &pool->gaps[index];
    if (index + 1 < pool->gap_count && gap->first + gap->count == gap[1].first) {
        gap->count += gap[1].count;
        remove_gap(pool, index + 1);
    }
}

static void add_gap(struct pool *pool, trn_span pages) {
    size_t index = pool->gap_count++;
    for (; index > 0 && pool->gaps[index - 1].first > pages.first; index--) {
        pool->gaps[index] = pool->gaps[index - 1];
    }
    pool->gaps[index] = pages;
    join_to_next(pool, index);
    if (index > 0) {
        join_to_next(pool, index - 1);
    }
}

// Gaps lie between pieces, so room for a few more than the pieces means giving back cannot fail.
static bool reserve_gaps(struct pool *pool) {
    if (pool->piece_count + 3 > pool->gap_capacity) {
        size_t capacity = 2 * pool->gap_capacity + 64;
        trn_span *gaps = realloc(pool->gaps, capacity * sizeof *gaps);
        if (!gaps) {
            return false;
        }
        pool->gaps = gaps;
        pool->gap_capacity = capacity;
    }
    return true;
}

static bool enlarge(GLuint *buffer, size_t old_bytes, size_t new_bytes, trn_error *error) {
    GLuint larger;
    glGenBuffers(1, &larger);
    glBindBuffer(GL_COPY_WRITE_BUFFER, larger);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)new_bytes, NULL, GL_DYNAMIC_DRAW);
    if (!graphics_check("hold the terrain", error)) {
        glDeleteBuffers(1, &larger);
        return false;
    }
    if (old_bytes) {
        // NVIDIA's driver loses writes that are made close to the copy. Growing is rare, so wait.
        glFinish();
        glBindBuffer(GL_COPY_READ_BUFFER, *buffer);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)old_bytes);
        glFinish();
    }
    glDeleteBuffers(1, buffer);
    *buffer = larger;
    return true;
}

static bool grow(struct pool *pool, uint32_t needed_pages, trn_error *error) {
    size_t before = pool->page_count, after = before + before / 2 + FIRST_PAGES + needed_pages;
    size_t page_bytes = PAGE_ITEMS * pool->item_bytes, owner_bytes = sizeof(struct owner);
    size_t limit =
        pool->page_limit && pool->page_limit < PAGE_LIMIT ? pool->page_limit : PAGE_LIMIT;
    if (before + needed_pages > limit) {
        return view_fail(error, TRN_BEYOND_LIMIT,
                         "there is more terrain than the %zu quads or vertices that can be drawn "
                         "with this graphics driver; choose a shorter range",
                         limit * PAGE_ITEMS);
    }
    after = after < limit ? after : limit;
    if (!enlarge(&pool->items, before * page_bytes, after * page_bytes, error) ||
        (pool->has_owners &&
         !enlarge(&pool->owners, before * owner_bytes, after * owner_bytes, error))) {
        return false;
    }
    pool->page_count = (uint32_t)after;
    add_gap(pool, (trn_span){(uint32_t)before, (uint32_t)(after - before)});
    return true;
}

static void write_owner(const struct pool *pool, trn_span pages, struct owner owner) {
    enum { RUN = 256 };
    struct owner copies[RUN];
    for (uint32_t i = 0; i < RUN && i < pages.count; i++) {
        copies[i] = owner;
    }
    glBindBuffer(GL_COPY_WRITE_BUFFER, pool->owners);
    for (uint32_t done = 0; done < pages.count; done += RUN) {
        uint32_t count = pages.count - done < RUN ? pages.count - done : RUN;
        glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)((pages.first + done) * sizeof owner),
                        (GLsizeiptr)(count * sizeof owner), copies);
    }
}

bool pool_take(struct pool *pool, uint32_t count, struct owner owner, trn_span *piece,
               trn_error *error) {
    *piece = (trn_span){0};
    uint32_t needed = pages_for(count);
    if (needed == 0) {
        return true;
    }
    if (!reserve_gaps(pool)) {
        return view_out_of_memory(error);
    }
    size_t index = 0;
    while (index < pool->gap_count && pool->gaps[index].count < needed) {
        index++;
    }
    if (index == pool->gap_count) {
        if (!grow(pool, needed, error)) {
            return false;
        }
        index = pool->gap_count - 1;
    }
    trn_span *gap = &pool->gaps[index];
    if (pool->has_owners) {
        write_owner(pool, (trn_span){gap->first, needed}, owner);
    }
    *piece = (trn_span){gap->first * PAGE_ITEMS, count};
    gap->first += needed;
    gap->count -= needed;
    if (gap->count == 0) {
        remove_gap(pool, index);
    }
    pool->used_pages += needed;
    pool->piece_count++;
    return true;
}

void pool_give_back(struct pool *pool, trn_span piece) {
    if (piece.count) {
        add_gap(pool, (trn_span){piece.first / PAGE_ITEMS, pages_for(piece.count)});
        pool->used_pages -= pages_for(piece.count);
        pool->piece_count--;
    }
}

void pool_write_bytes(const struct pool *pool, uint32_t first, size_t bytes, const void *data) {
    if (bytes) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, pool->items);
        glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)(first * pool->item_bytes),
                        (GLsizeiptr)bytes, data);
    }
}

void pool_write(const struct pool *pool, uint32_t first, uint32_t count, const void *items) {
    pool_write_bytes(pool, first, count * pool->item_bytes, items);
}
