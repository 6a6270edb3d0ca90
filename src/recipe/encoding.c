#include "recipe/encoding.h"

enum { BYTE_ORDER_MARK = 0xfeff, NO_BREAK_SPACE = 0xa0, REPLACEMENT = 0xfffd, INVALID = -1 };

enum encoding { UTF8, UTF16_LITTLE, UTF16_BIG, LATIN1 };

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

// Windows puts typographers' quotes and dashes where Latin-1 has controls, which YAML refuses even
// in a comment.
static int32_t read_latin1(struct input *input) {
    int32_t code = *input->at++;
    return code >= 0x80 && code < 0xa0 ? REPLACEMENT : code;
}

static enum encoding detect(struct input input) {
    if (input.end - input.at >= 2) {
        if ((input.at[0] == 0xff && input.at[1] == 0xfe) || (input.at[0] && !input.at[1])) {
            return UTF16_LITTLE;
        }
        if ((input.at[0] == 0xfe && input.at[1] == 0xff) || (!input.at[0] && input.at[1])) {
            return UTF16_BIG;
        }
    }
    while (input.at < input.end) {
        if (read_utf8(&input) == INVALID) {
            return LATIN1;
        }
    }
    return UTF8;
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

bool encoding_to_utf8(struct arena *arena, trn_file *file) {
    struct input input = {file->bytes, (const unsigned char *)file->bytes + file->byte_count};
    enum encoding encoding = detect(input);
    char *text = arena_take(arena, file->byte_count + 1, encoding == UTF8 ? 1 : 3);
    if (!text) {
        return false;
    }
    char *end = text;
    while (input.at < input.end) {
        int32_t code = encoding == UTF8     ? read_utf8(&input)
                       : encoding == LATIN1 ? read_latin1(&input)
                                            : read_utf16(&input, encoding == UTF16_BIG);
        if (code != BYTE_ORDER_MARK) {
            end = write_utf8(end, code == NO_BREAK_SPACE ? ' ' : code);
        }
    }
    *end = '\0';
    file->bytes = text;
    file->byte_count = (size_t)(end - text);
    return true;
}
