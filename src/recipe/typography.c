#include "recipe/typography.h"

#include <string.h>
#include <utf8proc.h>

enum { BYTE_ORDER_MARK = 0xfeff, NO_BREAK_SPACE = 0xa0 };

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

static int32_t take_character(const char **text) {
    int32_t code;
    *text += utf8proc_iterate((const uint8_t *)*text, -1, &code);
    return code == NO_BREAK_SPACE ? ' ' : code;
}

void typography_undo(const char *text, char *plain, uint32_t *origins) {
    struct quoting quoting = {0};
    const char *at = text;
    while (*at) {
        *origins = (uint32_t)(at - text);
        int32_t code = take_character(&at);
        const char *ahead = at;
        if (code != BYTE_ORDER_MARK) {
            code = straighten(&quoting, code, take_character(&ahead));
            plain += utf8proc_encode_char(code, (uint8_t *)plain);
            origins++;
        }
    }
    *origins = (uint32_t)(at - text);
    *plain = '\0';
}
