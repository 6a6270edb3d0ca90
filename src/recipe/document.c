#include "recipe/document.h"

#include "recipe/encoding.h"

#include <string.h>
#include <yaml.h>

enum { KEY_LIMIT = 4096, ANCHOR_LIMIT = 1024 };

struct anchor {
    const char *name;
    struct node *node;
};

struct parser {
    yaml_parser_t yaml;
    yaml_event_t event;
    struct arena *arena;
    const trn_file *file;
    trn_error *error;
    int node_count;
    // libyaml counts characters, so this follows it through the bytes.
    const char *cursor;
    size_t cursor_index;
    int anchor_count;
    struct anchor anchors[ANCHOR_LIMIT];
};

static struct place place_of(const struct parser *parser, yaml_mark_t mark) {
    return (struct place){parser->file->name, (int)mark.line + 1, (int)mark.column + 1};
}

static const char *text_at(struct parser *parser, yaml_mark_t mark) {
    for (; parser->cursor_index < mark.index && *parser->cursor; parser->cursor_index++) {
        do {
            parser->cursor++;
        } while ((*parser->cursor & 0xc0) == 0x80);
    }
    return parser->cursor;
}

static struct place place_of_byte(const struct parser *parser, size_t offset) {
    const char *text = parser->file->bytes;
    struct place place = {parser->file->name, 1, 1};
    for (size_t i = 0; i < offset && i < parser->file->byte_count; i++) {
        place.line += text[i] == '\n';
        place.column = text[i] == '\n' ? 1 : place.column + ((text[i] & 0xc0) != 0x80);
    }
    return place;
}

static bool explain_failure(struct parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_MEMORY_ERROR) {
        return error_out_of_memory(parser->error);
    }
    if (yaml->error == YAML_READER_ERROR) {
        return error_at(parser->error, place_of_byte(parser, yaml->problem_offset),
                        "this is not a text file: %s", yaml->problem);
    }
    struct place place = place_of(parser, yaml->problem_mark);
    char found = *text_at(parser, yaml->problem_mark);
    if (found == '\t') {
        return error_at(parser->error, place, "a tab cannot indent a line; use spaces");
    }
    if (found == '`') {
        return error_at(parser->error, place,
                        "YAML cannot begin with `; remove the Markdown fence");
    }
    if (found == ':') {
        return error_at(parser->error, place,
                        "this colon cannot start a value here; check the line's indentation, or "
                        "put quotes around text that holds a colon");
    }
    if (yaml->context) {
        return error_at(parser->error, place, "%s %s that begins on line %d", yaml->problem,
                        yaml->context, (int)yaml->context_mark.line + 1);
    }
    return error_at(parser->error, place, "%s", yaml->problem);
}

static bool advance(struct parser *parser) {
    yaml_event_delete(&parser->event);
    return yaml_parser_parse(&parser->yaml, &parser->event) || explain_failure(parser);
}

static struct node *new_node(struct parser *parser, int depth) {
    struct place place = place_of(parser, parser->event.start_mark);
    struct node *node = NULL;
    if (++parser->node_count > DOCUMENT_NODE_LIMIT) {
        error_write_at(parser->error, place,
                       "the recipe has more than the limit of %d values, aliases included",
                       DOCUMENT_NODE_LIMIT);
    } else if (depth > DOCUMENT_DEPTH_LIMIT) {
        error_write_at(parser->error, place, "nested deeper than the limit of %d levels",
                       DOCUMENT_DEPTH_LIMIT);
    } else if ((node = ARENA_NEW(parser->arena, struct node, 1))) {
        node->source = (struct source_text){.text = "", .place = place};
        node->first_character = parser->event.start_mark.index;
        node->end_character = parser->event.end_mark.index;
    } else {
        error_out_of_memory(parser->error);
    }
    return node;
}

static bool adopt(struct parser *parser, struct node *parent, struct node *child) {
    struct node **children = arena_reserve(parser->arena, parent->children, &parent->child_capacity,
                                           (size_t)parent->child_count + 1, sizeof(struct node *));
    if (!children) {
        return error_out_of_memory(parser->error);
    }
    parent->children = children;
    child->parent = parent;
    child->index = parent->child_count;
    children[parent->child_count++] = child;
    return true;
}

static struct node *copy_node(struct parser *parser, const struct node *original, int depth) {
    struct node *copy = new_node(parser, depth);
    if (!copy) {
        return NULL;
    }
    copy->kind = original->kind;
    copy->source = original->source;
    copy->key = original->key;
    for (int i = 0; i < original->child_count; i++) {
        struct node *child = copy_node(parser, original->children[i], depth + 1);
        if (!child || !adopt(parser, copy, child)) {
            return NULL;
        }
        // The alias stands for the whole, but the parts are written only at the anchor.
        child->first_character = original->children[i]->first_character;
        child->end_character = original->children[i]->end_character;
    }
    return copy;
}

static struct node *parse_alias(struct parser *parser, int depth) {
    const char *name = (const char *)parser->event.data.alias.anchor;
    struct suggestion suggestion = suggestion_for(name);
    for (int i = parser->anchor_count - 1; i >= 0; i--) {
        if (strcmp(parser->anchors[i].name, name) == 0) {
            return copy_node(parser, parser->anchors[i].node, depth);
        }
    }
    for (int i = 0; i < parser->anchor_count; i++) {
        suggestion_offer(&suggestion, parser->anchors[i].name);
    }
    error_write_at(parser->error, place_of(parser, parser->event.start_mark),
                   "no anchor &%s ends before this alias%s", name, suggestion.hint);
    return NULL;
}

static bool parse_scalar(struct parser *parser, struct node *node) {
    const char *value = (const char *)parser->event.data.scalar.value;
    size_t length = parser->event.data.scalar.length;
    if (strlen(value) != length) {
        return error_at(parser->error, node->source.place, "text cannot hold a zero character");
    }
    bool is_plain = parser->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->kind = is_plain && (length == 0 || strcmp(value, "~") == 0) ? NODE_EMPTY : NODE_TEXT;
    node->source.written = text_at(parser, parser->event.start_mark);
    node->source.text = arena_copy_text(parser->arena, value, length);
    return node->source.text || error_out_of_memory(parser->error);
}

struct node *node_find(const struct node *mapping, const char *key) {
    for (int i = 0; mapping->kind == NODE_MAPPING && i < mapping->child_count; i++) {
        if (strcmp(mapping->children[i]->key->source.text, key) == 0) {
            return mapping->children[i];
        }
    }
    return NULL;
}

// Within {} or [], YAML ends a value at any comma: one between a function's arguments, or a decimal
// one. What is left is valid YAML with a baffling meaning.
static bool check_commas(struct parser *parser, const struct node *parent,
                         const struct node *node) {
    const char *text = node->source.text;
    int open = 0;
    for (const char *at = text; *at; at++) {
        open += (*at == '(') - (*at == ')');
    }
    if (open > 0 && *text_at(parser, parser->event.end_mark) == ',') {
        return error_at(parser->error, node->source.place,
                        "a comma ends this value after \"%s\"; within {} or [], put quotes around "
                        "an expression that holds commas",
                        text);
    }
    const char *key = node->key ? node->key->source.written : NULL;
    if (parent->child_count > 0 && key && node->kind == NODE_EMPTY && key[-1] == ',' &&
        key[0] >= '0' && key[0] <= '9') {
        return error_at(parser->error, parent->children[parent->child_count - 1]->source.place,
                        "a number takes a decimal point, not a comma");
    }
    return true;
}

static bool check_key(struct parser *parser, const struct node *mapping, const struct node *key) {
    if (key->kind != NODE_TEXT) {
        return error_at(parser->error, key->source.place, "a key must be a name");
    }
    if (mapping->child_count == KEY_LIMIT) {
        return error_at(parser->error, key->source.place, "more than the limit of %d keys",
                        KEY_LIMIT);
    }
    const struct node *twin = node_find(mapping, key->source.text);
    return !twin ||
           error_at(parser->error, key->source.place, "duplicate key \"%s\"; it is also on line %d",
                    key->source.text, twin->key->source.place.line);
}

// Replaces `<<: *other` with those of the other mappings' members that this one lacks.
static bool merge(struct parser *parser, struct node *mapping) {
    struct node *merged = node_find(mapping, "<<");
    if (!merged) {
        return true;
    }
    mapping->child_count--;
    for (int i = merged->index; i < mapping->child_count; i++) {
        mapping->children[i] = mapping->children[i + 1];
        mapping->children[i]->index = i;
    }
    bool is_list = merged->kind == NODE_LIST;
    for (int i = 0; i < (is_list ? merged->child_count : 1); i++) {
        const struct node *other = is_list ? merged->children[i] : merged;
        if (other->kind != NODE_MAPPING) {
            return error_at(parser->error, merged->key->source.place, "<< merges only mappings");
        }
        for (int j = 0; j < other->child_count; j++) {
            struct node *member = other->children[j];
            if (!node_find(mapping, member->key->source.text) &&
                !(check_key(parser, mapping, member->key) && adopt(parser, mapping, member))) {
                return false;
            }
        }
    }
    return true;
}

static struct node *parse_node(struct parser *parser, int depth);

static bool parse_children(struct parser *parser, struct node *parent, int depth) {
    while (advance(parser)) {
        if (parser->event.type == YAML_MAPPING_END_EVENT ||
            parser->event.type == YAML_SEQUENCE_END_EVENT) {
            // An indented collection has no closing bracket, and ends with its last value.
            if (parser->event.end_mark.index > parser->event.start_mark.index) {
                parent->end_character = parser->event.end_mark.index;
            } else if (parent->child_count > 0) {
                parent->end_character = parent->children[parent->child_count - 1]->end_character;
            }
            return merge(parser, parent);
        }
        struct node *key = NULL;
        if (parent->kind == NODE_MAPPING) {
            key = parse_node(parser, depth + 1);
            if (!key || !check_key(parser, parent, key) || !advance(parser)) {
                return false;
            }
        }
        struct node *child = parse_node(parser, depth + 1);
        if (!child) {
            return false;
        }
        child->key = key;
        if (!check_commas(parser, parent, child) || !adopt(parser, parent, child)) {
            return false;
        }
    }
    return false;
}

static bool add_anchor(struct parser *parser, const char *name, struct node *node) {
    if (parser->anchor_count == ANCHOR_LIMIT) {
        return error_at(parser->error, node->source.place, "more than the limit of %d anchors",
                        ANCHOR_LIMIT);
    }
    parser->anchors[parser->anchor_count++] = (struct anchor){name, node};
    return true;
}

// Parses the value that the current event begins, and stops on its last event.
static struct node *parse_node(struct parser *parser, int depth) {
    const yaml_event_t *event = &parser->event;
    if (event->type == YAML_ALIAS_EVENT) {
        return parse_alias(parser, depth);
    }
    struct node *node = new_node(parser, depth);
    if (!node) {
        return NULL;
    }
    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    node->kind = event->type == YAML_MAPPING_START_EVENT ? NODE_MAPPING : NODE_LIST;
    const char *anchor =
        (const char *)(is_scalar                 ? event->data.scalar.anchor
                       : node->kind == NODE_LIST ? event->data.sequence_start.anchor
                                                 : event->data.mapping_start.anchor);
    if (anchor && !(anchor = arena_copy_text(parser->arena, anchor, strlen(anchor)))) {
        error_out_of_memory(parser->error);
        return NULL;
    }
    bool parsed = is_scalar ? parse_scalar(parser, node) : parse_children(parser, node, depth);
    return parsed && (!anchor || add_anchor(parser, anchor, node)) ? node : NULL;
}

// Moves to the first event of the next document's value, or to the end of the stream.
static bool find_document(struct parser *parser) {
    while (advance(parser)) {
        yaml_event_type_t type = parser->event.type;
        bool is_empty = type == YAML_SCALAR_EVENT && parser->event.data.scalar.length == 0;
        if (type != YAML_STREAM_START_EVENT && type != YAML_DOCUMENT_START_EVENT &&
            type != YAML_DOCUMENT_END_EVENT && !is_empty) {
            return true;
        }
    }
    return false;
}

static struct node *parse_stream(struct parser *parser) {
    if (!find_document(parser)) {
        return NULL;
    }
    if (parser->event.type == YAML_STREAM_END_EVENT) {
        error_write_at(parser->error, place_of_byte(parser, 0), "the recipe is empty");
        return NULL;
    }
    struct node *root = parse_node(parser, 0);
    if (!root || !find_document(parser)) {
        return NULL;
    }
    if (parser->event.type != YAML_STREAM_END_EVENT) {
        error_write_at(parser->error, place_of(parser, parser->event.start_mark),
                       "a second document begins here, and a recipe is only one");
        return NULL;
    }
    return root;
}

struct node *document_parse(struct arena *arena, trn_file *file, trn_error *error) {
    if (file->byte_count > DOCUMENT_BYTE_LIMIT) {
        error_write(error, TRN_BEYOND_LIMIT, "%s: the file is larger than the limit of %d MiB",
                    file->name, DOCUMENT_BYTE_LIMIT >> 20);
        return NULL;
    }
    struct parser parser = {.arena = arena, .file = file, .error = error};
    if (!encoding_to_utf8(arena, file) || !yaml_parser_initialize(&parser.yaml)) {
        error_out_of_memory(error);
        return NULL;
    }
    parser.cursor = file->bytes;
    yaml_parser_set_encoding(&parser.yaml, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser.yaml, file->bytes, file->byte_count);
    struct node *root = parse_stream(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    return root;
}
