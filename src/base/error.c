#include "base/error.h"

#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

void error_write_list(trn_error *error, struct place place, const char *format, va_list arguments) {
    if (!error) {
        return;
    }
    // Built apart, since an argument may be the old message.
    trn_error result = {.status = TRN_BAD_RECIPE, .line = place.line, .column = place.column};
    if (place.file && place.line > 0) {
        snprintf(result.message, sizeof result.message, "%.500s:%d:%d: ", place.file, place.line,
                 place.column);
    } else if (place.file) {
        snprintf(result.message, sizeof result.message, "%.500s: ", place.file);
    }
    size_t used = strlen(result.message);
    size_t room = sizeof result.message - used;
    if (vsnprintf(result.message + used, room, format, arguments) >= (int)room) {
        // It was cut short, perhaps inside a character, which has at most four bytes.
        result.message[utf8_prefix(result.message, sizeof result.message - 4)] = '\0';
    }
    *error = result;
}

void error_write_at(trn_error *error, struct place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_write_list(error, place, format, arguments);
    va_end(arguments);
}

void error_write(trn_error *error, trn_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_write_list(error, (struct place){0}, format, arguments);
    va_end(arguments);
    if (error) {
        error->status = status;
    }
}
