// What a command asks of its run: its arguments, and ways to report. Errors and notices go to
// standard error, and results to standard output.
#include "cli/frame/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct value *call_value(const struct call *call, const char *name) {
    for (int i = 0; i < call->list.count; i++) {
        if (strcmp(call->list.options[i]->name, name) == 0) {
            return &call->values[i];
        }
    }
    abort();
}

const char *call_operand(const struct call *call, int index) {
    return index < call->operand_count ? call->operands[index] : NULL;
}

bool call_wants_json(const struct call *call) {
    return call_value(call, "json")->given;
}

const char *call_png_path(struct call *call) {
    const char *path = call_value(call, "output")->text;
    const char *extension = strrchr(path, '.');
    if (call_value(call, "format")->given || (extension && strcasecmp(extension, ".png") == 0)) {
        return path;
    }
    call_misuse(call, "%s writes only PNG: end \"%s\" in .png, or add --format png",
                call->command->name, path);
    return NULL;
}

bool call_check_map_range(struct call *call) {
    const char *layer = call_value(call, "layer")->text;
    static const char *const unscaled[] = {"relief", "biome", "rivers", "blocks"};
    bool has_scale = layer;
    for (size_t i = 0; has_scale && i < sizeof unscaled / sizeof *unscaled; i++) {
        has_scale = strcmp(layer, unscaled[i]) != 0;
    }
    if (!has_scale && call_value(call, "range")->given) {
        call_misuse(call, "--range is the colour scale of --layer height or of a field");
        return false;
    }
    return true;
}

trn_progress call_progress(struct call *call, const char *activity) {
    return progress_line_start(&call->progress, activity);
}

__attribute__((format(printf, 3, 0))) static void say(struct call *call, const char *prefix,
                                                      const char *format, va_list arguments) {
    progress_line_erase(&call->progress);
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
    call->has_failed = true;
    if (error->status == TRN_CANCELLED) {
        return call_fail_with(call, "interrupted");
    }
    // Editors find a place only at the start of a line.
    call_notice(call, "%s%s", error->line > 0 ? "" : "terrane: ", error->message);
    return EXIT_FAILED;
}

int call_print_json(struct call *call, json_t *value) {
    char *text = value ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) : NULL;
    json_decref(value);
    if (!text) {
        return call_fail_with(call,
                              "cannot print JSON: a name in it is not UTF-8, or memory ran out");
    }
    call_print(call, "%s\n", text);
    free(text);
    return EXIT_DONE;
}

void call_print(struct call *call, const char *format, ...) {
    progress_line_erase(&call->progress);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

static void print_plainly(const json_t *value) {
    if (json_is_string(value) || json_is_null(value)) {
        fputs(json_is_null(value) ? "none" : json_string_value(value), stdout);
    } else if (json_is_real(value)) {
        printf("%.15g", json_real_value(value));
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            fputs(i ? "," : "", stdout);
            print_plainly(json_array_get(value, i));
        }
    } else {
        json_dumpf(value, stdout, JSON_ENCODE_ANY);
    }
}

static void print_members(json_t *record, int indent) {
    const char *name;
    json_t *value;
    int widest = 0;
    json_object_foreach(record, name, value) {
        widest = (int)strlen(name) > widest ? (int)strlen(name) : widest;
    }
    json_object_foreach(record, name, value) {
        if (json_is_object(value)) {
            printf("%*s%s\n", indent, "", name);
            print_members(value, indent + 2);
        } else {
            printf("%*s%-*s  ", indent, "", widest, name);
            print_plainly(value);
            putchar('\n');
        }
    }
}

int call_print_record(struct call *call, json_t *record) {
    if (!record || call_wants_json(call)) {
        return call_print_json(call, record);
    }
    progress_line_erase(&call->progress);
    print_members(record, 0);
    json_decref(record);
    return EXIT_DONE;
}
