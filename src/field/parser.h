// What the two halves of the parser share. It makes nodes as it reads, with no tree in between.
#ifndef TERRANE_FIELD_PARSER_H
#define TERRANE_FIELD_PARSER_H

#include "field/names.h"
#include "field/tokens.h"

struct parser {
    struct field_graph *graph;
    struct source_text source;
    struct token token; // the next to be used
    trn_error *error;

    uint64_t salt;        // from the seed and the field's name
    uint64_t salts_drawn; // by the noises so far

    int depth;                      // of nesting, counted through the fields that led here
    const struct definition *field; // NULL for an expression with no name
    const struct parser *reader;    // the expression that named this field, or NULL
};

// A token's text for a message, cut at a whole character if it is long.
struct excerpt {
    char text[72];
};
struct excerpt parser_excerpt(const struct parser *parser, struct token token);

#define parser_fail(parser, offset, ...)                                                           \
    error_at((parser)->error, source_locate(&(parser)->source, offset), __VA_ARGS__)

void parser_advance(struct parser *parser);
struct token parser_peek(const struct parser *parser);

// True if the comma at this offset has a digit on each side.
bool parser_is_decimal_comma(const struct parser *parser, size_t offset);
bool parser_fail_decimal_comma(const struct parser *parser, size_t offset);

// Takes the ")" that matches `open`.
bool parse_close(struct parser *parser, struct token open);
bool parse_expression(struct parser *parser, struct value *value);
// From a function's or a curve's name on.
bool parse_call(struct parser *parser, struct value *value);

// NULL if there is none.
const struct function *parser_find_function(const struct parser *parser, struct token name);

static inline struct value value_of(const struct field_graph *graph, field_id node) {
    return (struct value){node, node_value(graph, node)};
}

#endif
