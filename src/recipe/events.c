#include "recipe/events.h"

#include "base/utf8.h"
#include "recipe/unicode.h"

#include <string.h>

static struct place place_of_mark(const struct events *events, yaml_mark_t mark) {
    return (struct place){events->file->name, (int)mark.line + 1, (int)mark.column + 1};
}

static struct place place_of_byte(const trn_file *file, size_t offset) {
    return unicode_place(file->name, file->bytes, offset);
}

// libyaml compares each %TAG directive with all before it, and copies its prefix for every use,
// before it gives an event. It also ends lines at three characters beyond ASCII.
static bool refuse_tag_directives(const trn_file *file, trn_error *error) {
    const char *text = file->bytes;
    for (const char *at = text; *at; at++) {
        if (*at == '%' && strncmp(at, "%TAG", 4) == 0 &&
            (at == text || strchr("\n\r\x85\xa8\xa9", at[-1]))) {
            return error_at(error, place_of_byte(file, (size_t)(at - text)),
                            "a recipe has no use for %%TAG; remove this line");
        }
    }
    return true;
}

bool events_open(struct events *events, const trn_file *file, trn_error *error) {
    *events = (struct events){.file = file, .error = error, .cursor = file->bytes};
    if (!yaml_parser_initialize(&events->yaml)) {
        return error_out_of_memory(error);
    }
    yaml_parser_set_encoding(&events->yaml, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&events->yaml, file->bytes, file->byte_count);
    return refuse_tag_directives(file, error);
}

void events_close(struct events *events) {
    yaml_event_delete(&events->current);
    yaml_parser_delete(&events->yaml);
}

struct place events_place(const struct events *events) {
    return place_of_mark(events, events->current.start_mark);
}

const char *events_text_at(struct events *events, yaml_mark_t mark) {
    for (; events->cursor_index < mark.index && *events->cursor; events->cursor_index++) {
        events->cursor += utf8_length(events->cursor);
    }
    return events->cursor;
}

// The usual cause of a failure at this text, or NULL.
static const char *cause_at(const char *text, const char *problem) {
    if (strstr(problem, "escape") || strstr(problem, "hexdecimal")) { // libyaml's spelling
        return "within double quotes a backslash begins an escape; part folders with /";
    }
    switch (*text) {
    case '\t':
        return "a tab cannot indent a line; use spaces";
    case '`':
        return "YAML cannot begin with `; remove the Markdown fence";
    case ':':
        return "this colon cannot start a value here; check the line's indentation, or put quotes "
               "around text that holds a colon";
    default:
        return NULL;
    }
}

static bool explain_failure(struct events *events) {
    const yaml_parser_t *yaml = &events->yaml;
    // libyaml sets no error at all when it cannot copy a tag.
    if (yaml->error == YAML_MEMORY_ERROR || !yaml->problem) {
        return error_out_of_memory(events->error);
    }
    if (yaml->error == YAML_READER_ERROR) {
        return error_at(events->error, place_of_byte(events->file, yaml->problem_offset),
                        "this is not a text file: %s", yaml->problem);
    }
    struct place place = place_of_mark(events, yaml->problem_mark);
    const char *cause = cause_at(events_text_at(events, yaml->problem_mark), yaml->problem);
    if (!cause && yaml->context) {
        return error_at(events->error, place, "%s %s that begins on line %d", yaml->problem,
                        yaml->context, (int)yaml->context_mark.line + 1);
    }
    return error_at(events->error, place, "%s", cause ? cause : yaml->problem);
}

bool events_advance(struct events *events) {
    yaml_event_delete(&events->current);
    return yaml_parser_parse(&events->yaml, &events->current) || explain_failure(events);
}
