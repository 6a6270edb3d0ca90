// A name is letters, digits and underscores, where anything beyond ASCII counts as a letter, but
// for the spaces and signs that text pasted from a document brings with it.
#include "field/tokens.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

struct spelling {
    const char *text;
    enum token_kind kind;
};

// Longer ones come first.
static const struct spelling signs[] = {
    {"<=", TOKEN_LESS_OR_EQUAL},
    {">=", TOKEN_GREATER_OR_EQUAL},
    {"==", TOKEN_EQUAL},
    {"!=", TOKEN_UNEQUAL},
    {"**", TOKEN_POWER},
    {"(", TOKEN_OPEN},
    {")", TOKEN_CLOSE},
    {",", TOKEN_COMMA},
    {"=", TOKEN_ASSIGN},
    {"<", TOKEN_LESS},
    {">", TOKEN_GREATER},
    {"+", TOKEN_PLUS},
    {"-", TOKEN_MINUS},
    {"*", TOKEN_TIMES},
    {"/", TOKEN_DIVIDE},
    {"%", TOKEN_MODULO},
    {"^", TOKEN_POWER},
    {"\u2212", TOKEN_MINUS},
    {"\u2013", TOKEN_MINUS},
    {"\u00d7", TOKEN_TIMES},
    {"\u00f7", TOKEN_DIVIDE},
    {"\u2264", TOKEN_LESS_OR_EQUAL},
    {"\u2265", TOKEN_GREATER_OR_EQUAL},
};
static const struct spelling keywords[] = {
    {"and", TOKEN_AND}, {"or", TOKEN_OR}, {"not", TOKEN_NOT}};
static const char *const spaces[] = {" ",      "\t",     "\n",     "\r",    "\u00a0",
                                     "\u2009", "\u200b", "\u202f", "\u3000"};

static size_t prefix_length(const char *text, const char *prefix) {
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

static size_t space_length(const char *text) {
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(spaces) && !length; i++) {
        length = prefix_length(text, spaces[i]);
    }
    return length;
}

static const struct spelling *sign_at(const char *text) {
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (prefix_length(text, signs[i].text)) {
            return &signs[i];
        }
    }
    return NULL;
}

static bool continues_name(const char *text) {
    if ((unsigned char)*text >= 0x80) {
        return !space_length(text) && !sign_at(text);
    }
    return (*text >= 'a' && *text <= 'z') || (*text >= 'A' && *text <= 'Z') ||
           (*text >= '0' && *text <= '9') || *text == '_';
}

struct excerpt excerpt_of(const char *text, size_t length) {
    struct excerpt excerpt;
    size_t kept = length;
    if (kept > sizeof excerpt.text - sizeof "...") {
        kept = utf8_prefix(text, sizeof excerpt.text - sizeof "...");
    }
    snprintf(excerpt.text, sizeof excerpt.text, "%.*s%s", (int)kept, text,
             kept < length ? "..." : "");
    return excerpt;
}

bool token_is(const char *text, struct token token, const char *word) {
    return strncmp(text + token.offset, word, token.length) == 0 && word[token.length] == '\0';
}

bool token_is_decimal_comma(const char *text, struct token before, struct token token) {
    static const char digits[] = "0123456789";
    return token.kind == TOKEN_COMMA && before.kind == TOKEN_NUMBER &&
           before.offset + strspn(text + before.offset, digits) == token.offset &&
           strspn(text + token.offset + 1, digits) > 0;
}

struct token token_at(const char *text, size_t offset) {
    while (space_length(text + offset)) {
        offset += space_length(text + offset);
    }
    const char *start = text + offset;
    struct token token = {.kind = TOKEN_NUMBER, .offset = offset};
    token.length = text_read_number(start, &token.number);
    if (token.length) {
        return token;
    }
    const struct spelling *sign = sign_at(start);
    if (sign) {
        return (struct token){sign->kind, offset, strlen(sign->text), 0};
    }
    while (continues_name(start + token.length)) {
        token.length++;
    }
    if (!token.length) {
        return (struct token){*start ? TOKEN_UNKNOWN : TOKEN_END, offset, *start != '\0', 0};
    }
    token.kind = TOKEN_NAME;
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        token.kind = token_is(text, token, keywords[i].text) ? keywords[i].kind : token.kind;
    }
    return token;
}
