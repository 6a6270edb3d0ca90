// Pages of the manual whose end is written from a table in the code.
#ifndef TERRANE_TESTS_WRITTEN_PAGE_H
#define TERRANE_TESTS_WRITTEN_PAGE_H

#include "support/testing.h"

#include "base/memory.h"
#include "base/platform.h"
#include "support/text_stream.h"

#include <stdio.h>

struct written_page {
    const char *path;
    const char *marker; // the line after which `write` takes over
    void (*write)(FILE *stream);
};

static inline char *page_read(struct written_page page, struct arena *arena) {
    trn_file file;
    trn_error error;
    expect(platform_read_file(arena, page.path, 1 << 20, &file, &error), "%s", error.message);
    char *text = arena_copy_text(arena, file.bytes, file.byte_count);
    expect(text && strstr(text, page.marker), "the page lacks its marker");
    return text;
}

static inline void expect_page_current(struct written_page page) {
    struct arena arena = arena_make(&memory_default, 4096);
    FILE *stream = text_stream_open();
    page.write(stream);
    char *expected = text_stream_close(stream);
    const char *written = strstr(page_read(page, &arena), page.marker) + strlen(page.marker);
    bool is_current = strcmp(written, expected) == 0;
    free(expected);
    arena_destroy(&arena);
    expect(is_current, "%s is out of date: %s", page.path, page.marker);
}

// Returns an exit status.
static inline int page_rewrite(struct written_page page) {
    struct arena arena = arena_make(&memory_default, 4096);
    const char *text = page_read(page, &arena);
    FILE *stream = fopen(page.path, "wb");
    if (stream) {
        fprintf(stream, "%.*s%s", (int)(strstr(text, page.marker) - text), text, page.marker);
        page.write(stream);
    }
    arena_destroy(&arena);
    return stream && fclose(stream) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
