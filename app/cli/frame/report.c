// What the program says: errors and notices on standard error, JSON on standard output.
#include "cli/frame/call.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void say(struct call *call, const char *prefix,
                                                      const char *format, va_list arguments) {
    meter_erase(&call->meter);
    fputs(prefix, stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void call_notice(struct call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(call, "", format, arguments);
    va_end(arguments);
}

int call_fail_with(struct call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(call, "terrane: ", format, arguments);
    va_end(arguments);
    return EXIT_FAILED;
}

int call_misuse(struct call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(call, "terrane: ", format, arguments);
    va_end(arguments);
    fprintf(stderr, "See \"terrane %s%s--help\".\n", call->command ? call->command->name : "",
            call->command ? " " : "");
    return EXIT_USAGE;
}

int call_fail(struct call *call, const trn_error *error) {
    if (error->status == TRN_CANCELLED) {
        return call_fail_with(call, "interrupted");
    }
    // Editors find a place only at the start of a line.
    call_notice(call, "%s%s", error->line > 0 ? "" : "terrane: ", error->message);
    return EXIT_FAILED;
}

int call_print_json(struct call *call, json_t *value) {
    if (!value) {
        return call_fail_with(call, "out of memory");
    }
    meter_erase(&call->meter);
    json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(value);
    return EXIT_DONE;
}

json_t *json_from_text(const char *text) {
    json_t *string = json_string(text);
    char *plain = string ? NULL : strdup(text);
    if (plain) {
        for (char *at = plain; *at; at++) {
            *at = *at & 0x80 ? '?' : *at;
        }
        string = json_string(plain);
        free(plain);
    }
    return string;
}
