#include "recipe/encoding.h"

#include "base/error.h"

#include <string.h>
#include <terrane/tools_recipe.h>

enum { BYTE_ORDER_MARK = 0xfeff, NO_BREAK_SPACE = 0xa0, REPLACEMENT = 0xfffd, INVALID = -1 };

// What Windows-1252 has where Latin-1 has controls, which YAML refuses even in a comment. Its five
// gaps are kept as characters for private use.
enum { FIRST_CONTROL = 0x80 };
static const uint16_t windows_characters[] = {
    0x20ac, 0xe081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
    0x2039, 0x0152, 0xe08d, 0x017d, 0xe08f, 0xe090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xe09d, 0x017e, 0x0178};

struct input {
    const unsigned char *at, *end;
};

static int32_t read_utf8(struct input *input) {
    int32_t code = *input->at++;
    if (code < 0x80) {
        return code;
    }
    int more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
    if (code < 0xc2 || code > 0xf4 || input->end - input->at < more) {
        return INVALID;
    }
    for (code &= 0x3f >> more; more > 0; more--) {
        if ((*input->at & 0xc0) != 0x80) {
            return INVALID;
        }
        code = code << 6 | (*input->at++ & 0x3f);
    }
    return code;
}

static int32_t read_unit(struct input *input, bool big) {
    if (input->end - input->at < 2) {
        input->at = input->end;
        return REPLACEMENT;
    }
    int32_t unit = input->at[!big] << 8 | input->at[big];
    input->at += 2;
    return unit;
}

static int32_t read_utf16(struct input *input, bool big) {
    int32_t unit = read_unit(input, big);
    if ((unit & 0xf800) != 0xd800) {
        return unit;
    }
    int32_t second = read_unit(input, big);
    bool paired = unit < 0xdc00 && (second & 0xfc00) == 0xdc00;
    return paired ? 0x10000 + ((unit & 0x3ff) << 10 | (second & 0x3ff)) : REPLACEMENT;
}

static int32_t read_latin1(struct input *input) {
    int32_t code = *input->at++;
    size_t index = (size_t)(code - FIRST_CONTROL);
    return index < COUNT_OF(windows_characters) ? windows_characters[index] : code;
}

static enum text_encoding detect(struct input input) {
    if (input.end - input.at >= 2) {
        if ((input.at[0] == 0xff && input.at[1] == 0xfe) || (input.at[0] && !input.at[1])) {
            return ENCODING_UTF16_LITTLE;
        }
        if ((input.at[0] == 0xfe && input.at[1] == 0xff) || (!input.at[0] && input.at[1])) {
            return ENCODING_UTF16_BIG;
        }
    }
    while (input.at < input.end) {
        if (read_utf8(&input) == INVALID) {
            return ENCODING_LATIN1;
        }
    }
    return ENCODING_UTF8;
}

static int32_t read_character(struct input *input, enum text_encoding encoding) {
    return encoding == ENCODING_UTF8     ? read_utf8(input)
           : encoding == ENCODING_LATIN1 ? read_latin1(input)
                                         : read_utf16(input, encoding == ENCODING_UTF16_BIG);
}

static char *write_utf8(char *output, int32_t code) {
    static const unsigned char lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *output++ = (char)(lead[more] | code >> (6 * more));
    while (more-- > 0) {
        *output++ = (char)(0x80 | (code >> (6 * more) & 0x3f));
    }
    return output;
}

// The straight quote for a curly one of any language, or 0.
static char straight_quote(int32_t code) {
    return code >= 0x2018 && code <= 0x201b ? '\'' : code >= 0x201c && code <= 0x201f ? '"' : 0;
}

// What has come before on the line.
struct quoting {
    int32_t last; // but for spaces; 0 at the start
    bool after_space;
    char open; // the quote that is not closed yet, or 0
    bool is_curly;
};

// Only a pair of quotes around a whole key or value is straightened, so Bob’s house.vox is kept.
static int32_t straighten(struct quoting *quoting, int32_t code, int32_t next) {
    char straight = straight_quote(code);
    if (code == '\n' || code == '\r') {
        *quoting = (struct quoting){0};
        return code;
    }
    if (!quoting->open) {
        bool begins_value =
            quoting->last < 0x80 && strchr(quoting->after_space ? ",[{:-" : ",[{", quoting->last);
        if (begins_value && (straight || code == '"' || code == '\'')) {
            quoting->is_curly = straight;
            code = straight ? straight : code;
            quoting->open = (char)code;
        }
    } else if (code == quoting->open || (quoting->is_curly && straight == quoting->open &&
                                         next < 0x80 && strchr(" \t\r\n:,]}", next))) {
        code = (unsigned char)quoting->open;
        quoting->open = 0;
    }
    quoting->after_space = code == ' ' || code == '\t';
    quoting->last = quoting->after_space ? quoting->last : code;
    return code;
}

// 0 at the end.
static int32_t read_plain_character(struct input *input, enum text_encoding encoding) {
    int32_t code = input->at < input->end ? read_character(input, encoding) : 0;
    return code == NO_BREAK_SPACE ? ' ' : code;
}

bool encoding_to_utf8(struct arena *arena, trn_file *file) {
    struct input input = {file->bytes, (const unsigned char *)file->bytes + file->byte_count};
    enum text_encoding encoding = detect(input);
    char *text = arena_take(arena, file->byte_count + 1, encoding == ENCODING_UTF8 ? 1 : 3);
    if (!text) {
        return false;
    }
    char *end = text;
    struct quoting quoting = {0};
    while (input.at < input.end) {
        int32_t code = read_plain_character(&input, encoding);
        struct input ahead = input;
        if (code != BYTE_ORDER_MARK) {
            end =
                write_utf8(end, straighten(&quoting, code, read_plain_character(&ahead, encoding)));
        }
    }
    *end = '\0';
    file->bytes = text;
    file->byte_count = (size_t)(end - text);
    return true;
}

char *recipe_text_decode(const trn_file *file, struct text_format *format, trn_error *error) {
    struct input input = {file->bytes, (const unsigned char *)file->bytes + file->byte_count};
    *format = (struct text_format){detect(input)};
    char *text = memory_allocate(&memory_default, file->byte_count + 1, 3), *end = text;
    if (!text) {
        error_out_of_memory(error);
        return NULL;
    }
    while (input.at < input.end) {
        int32_t code = read_character(&input, format->encoding);
        if (code == 0) {
            memory_release(&memory_default, text);
            error_write(error, TRN_BAD_RECIPE, "%s: this is not a text file", file->name);
            return NULL;
        }
        if (code == BYTE_ORDER_MARK && end == text && !format->has_mark) {
            format->has_mark = true;
        } else {
            end = write_utf8(end, code);
        }
    }
    return text;
}

static char *write_utf16(char *output, int32_t code, bool big) {
    if (code >= 0x10000) {
        output = write_utf16(output, 0xd800 + ((code - 0x10000) >> 10), big);
        code = 0xdc00 + (code & 0x3ff);
    }
    output[!big] = (char)(code >> 8);
    output[big] = (char)code;
    return output + 2;
}

// NULL if the encoding lacks the character.
static char *write_character(char *output, int32_t code, enum text_encoding encoding) {
    if (encoding == ENCODING_UTF8) {
        return write_utf8(output, code);
    }
    if (encoding != ENCODING_LATIN1) {
        return write_utf16(output, code, encoding == ENCODING_UTF16_BIG);
    }
    for (size_t i = 0; i < COUNT_OF(windows_characters); i++) {
        code = code == windows_characters[i] ? FIRST_CONTROL + (int32_t)i : code;
    }
    *output = (char)code;
    return code <= 0xff ? output + 1 : NULL;
}

char *recipe_text_encode(const char *text, struct text_format format, size_t *byte_count) {
    size_t length = strlen(text);
    struct input input = {(const unsigned char *)text, (const unsigned char *)text + length};
    char *bytes = memory_allocate(&memory_default, length + 2, 3), *end = bytes;
    if (!bytes) {
        return NULL;
    }
    end = format.has_mark ? write_character(end, BYTE_ORDER_MARK, format.encoding) : end;
    while (end && input.at < input.end) {
        int32_t code = read_utf8(&input);
        end = write_character(end, code == INVALID ? REPLACEMENT : code, format.encoding);
    }
    if (!end) {
        memory_release(&memory_default, bytes);
        return recipe_text_encode(text, (struct text_format){ENCODING_UTF8}, byte_count);
    }
    *byte_count = (size_t)(end - bytes);
    return bytes;
}
