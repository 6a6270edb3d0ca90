// Writing large recipes, and expecting them to be refused in little memory.
#ifndef TERRANE_TESTS_RECIPE_LIMITS_SUPPORT_H
#define TERRANE_TESTS_RECIPE_LIMITS_SUPPORT_H

#include "support/worlds.h"

#include <stdio.h>

// A recipe but for the sections that are named. Each ends where more can follow.
#define LACKS_ALL "terrane: 1\n"
#define LACKS_BLOCKS LACKS_ALL "fields: {height: 1}\n" TEST_BIOME
#define LACKS_FIELDS LACKS_ALL TEST_BLOCKS TEST_BIOME
#define LACKS_BIOMES LACKS_ALL TEST_BLOCKS "fields: {height: 1}\n"
#define WHOLE LACKS_BIOMES TEST_BIOME

// The head, then `count` items with each $ replaced by the item's number, then the tail.
struct pattern {
    const char *head, *item, *tail;
};

// For the caller to free.
static inline char *pattern_text(struct pattern pattern, int count) {
    enum { DIGITS = 7 };
    size_t item_bytes = strlen(pattern.item) * (strchr(pattern.item, '$') ? DIGITS : 1);
    char *text = malloc(strlen(pattern.head) + item_bytes * count + strlen(pattern.tail) + 1);
    char *end = stpcpy(text, pattern.head);
    for (int i = 0; i < count; i++) {
        for (const char *at = pattern.item; *at; at++) {
            *end = *at;
            end += *at == '$' ? sprintf(end, "%d", i) : 1;
        }
    }
    stpcpy(end, pattern.tail);
    return text;
}

// Gives 200 MB, not counting what has been given back.
struct thrifty_allocator {
    trn_allocator allocator;
    size_t held_bytes;
};

static inline void *thrifty_allocate(void *context, size_t bytes) {
    struct thrifty_allocator *thrifty = context;
    max_align_t *block =
        thrifty->held_bytes + bytes <= 200000000 ? malloc(sizeof *block + bytes) : NULL;
    if (!block) {
        return NULL;
    }
    thrifty->held_bytes += bytes;
    memcpy(block, &bytes, sizeof bytes);
    return block + 1;
}

static inline void thrifty_release(void *context, void *memory) {
    struct thrifty_allocator *thrifty = context;
    max_align_t *block = (max_align_t *)memory - 1;
    size_t bytes;
    memcpy(&bytes, block, sizeof bytes);
    thrifty->held_bytes -= bytes;
    free(block);
}

// With `cause`, expects a refusal that has it and a place; without, a world. Gives the line.
static inline int expect_verdict(const char *text, trn_world_options options, const char *cause) {
    struct thrifty_allocator thrifty = {{thrifty_allocate, thrifty_release, &thrifty}};
    options.allocator = &thrifty.allocator;
    options.threads = TRN_NO_THREADS;
    trn_error error = {0};
    trn_world *world = test_try_world(text, options, &error);
    trn_world_destroy(world);
    if (!cause) {
        expect(world, "%s", error.message);
        return 0;
    }
    expect(!world, "accepted, and not refused with \"%s\"", cause);
    expect_text(error.message, cause);
    expect_text(error.message, "test.yaml:");
    expect(error.line > 0 || error.status == TRN_BEYOND_LIMIT, "no place: %s", error.message);
    return error.line;
}

static inline int expect_pattern(struct pattern pattern, int count, trn_world_options options,
                                 const char *cause) {
    char *text = pattern_text(pattern, count);
    int line = expect_verdict(text, options, cause);
    free(text);
    return line;
}

// `most` items are accepted, and one more is refused.
static inline void expect_limit_with(struct pattern pattern, int most, trn_world_options options,
                                     const char *cause) {
    expect_pattern(pattern, most, options, NULL);
    expect_pattern(pattern, most + 1, options, cause);
}

#endif
