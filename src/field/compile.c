// Compiles fields in the order in which they need each other. A field that names one that is not
// ready is put aside and read again afterwards, so a long chain of fields takes no stack.
#include "field/parser.h"

#include <stdio.h>
#include <string.h>

static bool fail_cycle(const struct definition *last, struct needed_field need, trn_error *error) {
    char path[600] = "";
    for (const struct definition *field = need.field; field; field = field->awaited) {
        size_t used = strlen(path);
        bool fits = used + strlen(field->name) + sizeof " -> ... -> " <= sizeof path;
        snprintf(path + used, sizeof path - used, "%s -> ", fits ? field->name : "...");
        if (!fits) {
            break;
        }
    }
    return error_at(error, source_locate(&last->expression, need.offset),
                    "\"%s\" depends on itself: %s%s", need.field->name, path, need.field->name);
}

static bool compile_field(struct field_graph *graph, struct definition *first, trn_error *error) {
    struct definition *field = first;
    first->waiting = NULL;
    bool is_sound = true;
    while (field && is_sound) {
        struct compiled_value value;
        struct needed_field need = {0};
        field->awaited = NULL;
        size_t first_node = graph->node_count;
        bool is_parsed = parse_source(graph, field->name, field->expression, &value, &need, error);
        for (size_t i = first_node; i < graph->node_count; i++) {
            graph->nodes[i].place = field->expression.place;
        }
        if (is_parsed) {
            field->value = value;
            field = field->waiting;
        } else if (!need.field) {
            is_sound = false;
        } else if (need.field->awaited || need.field == field) {
            is_sound = fail_cycle(field, need, error);
        } else {
            field->awaited = need.field;
            need.field->waiting = field;
            field = need.field;
        }
    }
    if (field) {
        field->is_broken = true;
    }
    for (; field; field = field->waiting) {
        field->awaited = NULL;
    }
    return is_sound;
}

bool field_named(struct field_graph *graph, const char *name, struct place place, field_id *field,
                 trn_error *error) {
    struct definition *definition = definition_find(graph, name, strlen(name));
    if (!definition || definition_function(definition)) {
        struct suggestion suggestion = suggestion_for(name);
        definitions_offer(graph, false, &suggestion);
        return error_at(error, place, "there is no field \"%s\"%s",
                        excerpt_of(name, strlen(name)).text, suggestion.hint);
    }
    if (definition->is_broken ||
        (definition->value.node == FIELD_NONE && !compile_field(graph, definition, error))) {
        return false;
    }
    *field = definition->value.node;
    return true;
}

bool field_compile(struct field_graph *graph, const char *label, struct source_text expression,
                   field_id *field, trn_error *error) {
    struct definition unnamed = {.name = label, .value.node = FIELD_NONE, .expression = expression};
    if (!compile_field(graph, &unnamed, error)) {
        return false;
    }
    *field = unnamed.value.node;
    return true;
}
