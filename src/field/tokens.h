// Splits an expression into tokens.
#ifndef TERRANE_FIELD_TOKENS_H
#define TERRANE_FIELD_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

enum token_kind {
    TOKEN_END,
    TOKEN_UNKNOWN,
    TOKEN_NUMBER,
    TOKEN_NAME,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_COMMA,
    TOKEN_ASSIGN,
    TOKEN_NOT,
    TOKEN_OR,
    TOKEN_AND,
    TOKEN_LESS,
    TOKEN_LESS_OR_EQUAL,
    TOKEN_GREATER,
    TOKEN_GREATER_OR_EQUAL,
    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_TIMES,
    TOKEN_DIVIDE,
    TOKEN_MODULO,
    TOKEN_POWER,
};

struct token {
    enum token_kind kind;
    size_t offset, length; // in bytes
    double number;
};

// The first token at or after text[offset].
struct token token_at(const char *text, size_t offset);

bool token_is(const char *text, struct token token, const char *word);

// True for a comma that touches a whole number before it and a digit after it.
bool token_is_decimal_comma(const char *text, struct token before, struct token token);

// Text for a message, cut at a whole character if it is long.
struct excerpt {
    char text[104];
};
struct excerpt excerpt_of(const char *text, size_t length);

#endif
