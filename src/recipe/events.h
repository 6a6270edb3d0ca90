// libyaml's stream of events, with places in our terms and its errors in plain words.
#ifndef TERRANE_RECIPE_EVENTS_H
#define TERRANE_RECIPE_EVENTS_H

#include "base/error.h"

#include <terrane/world.h>
#include <yaml.h>

struct events {
    yaml_parser_t yaml;
    yaml_event_t current;
    const trn_file *file;
    trn_error *error;
    // libyaml counts characters, so this follows it through the bytes.
    const char *cursor;
    size_t cursor_index;
};

// The file is UTF-8 with a zero after it. Close the events whether or not this succeeds.
bool events_open(struct events *events, const trn_file *file, trn_error *error);
void events_close(struct events *events);

// Moves to the next event. False, with the error, where the text is not YAML.
bool events_advance(struct events *events);

// Where the current event begins.
struct place events_place(const struct events *events);

// The file's text from a mark on. Marks must come in order.
const char *events_text_at(struct events *events, yaml_mark_t mark);

#endif
