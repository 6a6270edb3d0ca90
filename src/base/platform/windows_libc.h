// The string functions that Linux and macOS have and Windows lacks. The build for Windows includes
// this before every C file.
#ifndef TERRANE_BASE_PLATFORM_WINDOWS_LIBC_H
#define TERRANE_BASE_PLATFORM_WINDOWS_LIBC_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

// MinGW's own macros pass a double to the float function in a branch that is not taken, and gcc
// warns of that.
#undef isfinite
#undef isinf
#undef isnan
#undef signbit
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit

static inline char *stpcpy(char *to, const char *from) {
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

static inline char *strndup(const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

static inline char *strcasestr(const char *text, const char *part) {
    for (size_t length = strlen(part); _strnicmp(text, part, length) != 0; text++) {
        if (!*text) {
            return NULL;
        }
    }
    return (char *)text;
}

static inline char *strsep(char **rest, const char *separators) {
    char *word = *rest, *end = word ? strpbrk(word, separators) : NULL;
    *rest = end ? end + 1 : NULL;
    if (end) {
        *end = '\0';
    }
    return word;
}

#endif
