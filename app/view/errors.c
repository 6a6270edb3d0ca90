#include "view/errors.h"

#include <stdarg.h>
#include <stdio.h>

bool view_fail(trn_error *error, trn_status status, const char *format, ...) {
    if (error) {
        *error = (trn_error){.status = status};
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool view_out_of_memory(trn_error *error) {
    return view_fail(error, TRN_OUT_OF_MEMORY, "out of memory");
}
