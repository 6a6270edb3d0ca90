#include "recipe/unicode.h"

#include "base/utf8.h"

#include <iconv.h>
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

char *unicode_compose(struct arena *arena, const char *text) {
    size_t length = strlen(text);
    if (is_ascii(text) || unicode_fault(text, length)) {
        return arena_copy_text(arena, text, length);
    }
    utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    utf8proc_ssize_t count = utf8proc_decompose((const uint8_t *)text, 0, NULL, 0, options);
    int32_t *codes = ARENA_TAKE(arena, int32_t, count + 1);
    if (codes) {
        utf8proc_decompose((const uint8_t *)text, 0, codes, count, options);
        utf8proc_reencode(codes, count, options); // in place, with a zero after it
    }
    return (char *)codes;
}

struct place unicode_place(const char *file, const char *text, size_t offset) {
    struct place place = {file, 1, 1};
    for (size_t i = 0; i < offset && text[i]; i += utf8_length(text + i)) {
        bool ends_line = text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
        place.line += ends_line;
        place.column = ends_line ? 1 : place.column + 1;
    }
    return place;
}

const char *unicode_read(struct arena *arena, const trn_file *file, trn_error *error) {
    char *input = (char *)file->bytes;
    size_t left = file->byte_count, room = 2 * left;
    bool is_wide = left >= 2 && (!memcmp(input, "\xff\xfe", 2) || !memcmp(input, "\xfe\xff", 2));
    char *text = ARENA_TAKE(arena, char, room + 1), *end = text;
    iconv_t converter = text ? iconv_open("UTF-8", is_wide ? "UTF-16" : "UTF-8") : NULL;
    if (!text || (intptr_t)converter == -1) {
        error_out_of_memory(error);
        return NULL;
    }
    iconv(converter, &input, &left, &end, &room);
    iconv_close(converter);
    *end = '\0';
    // iconv lets zeros through, and codes beyond the end of Unicode.
    const uint8_t *valid = (const uint8_t *)text;
    int32_t code;
    for (utf8proc_ssize_t used; *valid && (used = utf8proc_iterate(valid, -1, &code)) > 0;) {
        valid += used;
    }
    if (left > 0 || (const char *)valid < end) {
        error_write_at(error, unicode_place(file->name, text, (size_t)((const char *)valid - text)),
                       "this is not UTF-8 text; open the file in an editor and save as UTF-8");
        return NULL;
    }
    return text;
}
