#include "recipe/unicode.h"

#include <string.h>
#include <utf8proc.h>

// Putting the marks on one letter in order takes quadratic time. No language needs this many.
enum { MARK_LIMIT = 30 };

const char *unicode_fault(const char *text, size_t length) {
    const uint8_t *at = (const uint8_t *)text, *end = at + length;
    int marks = 0;
    while (at < end) {
        int32_t code;
        utf8proc_ssize_t used = utf8proc_iterate(at, end - at, &code);
        if (used < 0) {
            return "bytes that are not UTF-8";
        }
        at += used;
        utf8proc_category_t category = utf8proc_category(code);
        if (category == UTF8PROC_CATEGORY_CC && code != '\t' && code != '\n') {
            return "a control character";
        }
        bool is_mark = category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC;
        marks = is_mark ? marks + 1 : 0;
        if (marks > MARK_LIMIT) {
            return "more than the limit of 30 marks on one letter";
        }
    }
    return NULL;
}

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80)) {
        text++;
    }
    return !*text;
}

char *unicode_copy(struct arena *arena, const char *text, enum unicode_form form) {
    size_t length = strlen(text);
    if (is_ascii(text) || unicode_fault(text, length)) {
        return arena_copy_text(arena, text, length);
    }
    utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE |
                                (form == UNICODE_COMPOSED ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE);
    utf8proc_ssize_t count = utf8proc_decompose((const uint8_t *)text, 0, NULL, 0, options);
    int32_t *codes = ARENA_TAKE(arena, int32_t, count + 1);
    if (codes) {
        utf8proc_decompose((const uint8_t *)text, 0, codes, count, options);
        utf8proc_reencode(codes, count, options); // in place, with a zero after it
    }
    return (char *)codes;
}
