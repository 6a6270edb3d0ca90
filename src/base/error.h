// Filling in a trn_error. Each function accepts NULL and returns false, so that a caller can
// `return error_set(...)`.
#ifndef TERRANE_BASE_ERROR_H
#define TERRANE_BASE_ERROR_H

#include <errno.h>
#include <stdarg.h>
#include <terrane/base.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

// A place in a user's file. Lines and columns count from 1, and columns count characters.
struct place {
    const char *file;
    int line, column;
};

PRINTF_LIKE(3, 4) void error_write(trn_error *error, trn_status status, const char *format, ...);
PRINTF_LIKE(3, 4)
void error_write_at(trn_error *error, struct place place, const char *format, ...);
PRINTF_LIKE(3, 0)
void error_write_list(trn_error *error, struct place place, const char *format, va_list arguments);

// Macros, so that compilers and analysers can see the false.
#define error_set(error, status, ...) (error_write(error, status, __VA_ARGS__), error_failed())
// A mistake in a recipe: TRN_BAD_RECIPE, with the place before the message.
#define error_at(error, place, ...) (error_write_at(error, place, __VA_ARGS__), error_failed())

static inline bool error_failed(void) {
    return false;
}

static inline bool error_out_of_memory(trn_error *error) {
    return error_set(error, TRN_OUT_OF_MEMORY, "out of memory");
}

// The status for an errno from a call on a file.
static inline trn_status error_file_status(int cause) {
    return cause == ENOMEM ? TRN_OUT_OF_MEMORY : TRN_FILE_ERROR;
}

#endif
