// The recipe's own YAML tree, with each value's place turned into bytes of the editor's text.
#include "field/field.h"
#include "recipe/document.h"

#include <math.h>
#include <string.h>
#include <terrane/tools_recipe.h>

_Static_assert((int)RECIPE_BYTE_LIMIT == (int)DOCUMENT_BYTE_LIMIT, "one limit");

struct outline {
    struct arena arena;
    const char *text;
    uint64_t seed;
    const struct part **parts; // by id
    int part_count;
    struct field_graph *graph; // made when a number first turns out to be an expression
};

// The line that each byte of the text is on.
static int *number_lines(struct outline *outline) {
    const char *text = outline->text;
    size_t length = strlen(text);
    int *lines = ARENA_TAKE(&outline->arena, int, length + 1), line = 1;
    for (size_t i = 0; lines && i <= length; i++) {
        lines[i] = line;
        line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    }
    return lines;
}

static int count_nodes(const struct node *node) {
    int count = 1;
    for (int i = 0; i < node->child_count; i++) {
        count += count_nodes(node->children[i]);
    }
    return count;
}

static bool describe(struct outline *outline, const int *lines, const struct node *node,
                     struct part *part) {
    static const enum part_kind kinds[] = {[NODE_EMPTY] = PART_EMPTY,
                                           [NODE_TEXT] = PART_TEXT,
                                           [NODE_LIST] = PART_LIST,
                                           [NODE_MAPPING] = PART_MAPPING};
    part->kind = kinds[node->kind];
    part->id = outline->part_count++;
    part->text = node->kind == NODE_TEXT ? node->source.text : "";
    part->span = (struct span){node->start, node->end};
    part->first_line = lines[node->key ? node->key->lead : node->start];
    part->last_line = lines[node->end];
    if (node->key) {
        part->key = node->key->source.text;
        part->key_span = (struct span){node->key->lead, node->key->end};
    }
    outline->parts[part->id] = part;

    struct part *children = ARENA_NEW(&outline->arena, struct part, node->child_count + 1);
    part->children = children;
    part->count = node->child_count;
    for (int i = 0; children && i < node->child_count; i++) {
        children[i].parent = part;
        if (!describe(outline, lines, node->children[i], &children[i])) {
            return false;
        }
    }
    return children;
}

static bool fill(struct outline *outline, const char *text, trn_error *error) {
    trn_file file = {"recipe", text, strlen(text)};
    outline->text = arena_copy_text(&outline->arena, text, file.byte_count);
    const struct node *node = document_parse(&outline->arena, &file, error);
    if (!node) {
        return false;
    }
    const int *lines = outline->text ? number_lines(outline) : NULL;
    struct part *root = ARENA_NEW(&outline->arena, struct part, 1);
    outline->parts = ARENA_NEW(&outline->arena, const struct part *, count_nodes(node));
    return (lines && root && outline->parts && describe(outline, lines, node, root)) ||
           error_out_of_memory(error);
}

struct outline *outline_create(const char *text, uint64_t seed, trn_error *error) {
    struct outline *outline = MEMORY_NEW(&memory_default, struct outline, 1);
    if (!outline) {
        error_out_of_memory(error);
        return NULL;
    }
    outline->arena = arena_make(&memory_default, 256 << 10);
    outline->seed = seed;
    if (!fill(outline, text, error)) {
        outline_destroy(outline);
        return NULL;
    }
    return outline;
}

void outline_destroy(struct outline *outline) {
    if (outline) {
        arena_destroy(&outline->arena);
        memory_release(&memory_default, outline);
    }
}

const char *outline_text(const struct outline *outline) {
    return outline->text;
}

const struct part *outline_part(const struct outline *outline, int id) {
    return outline && id >= 0 && id < outline->part_count ? outline->parts[id] : NULL;
}

const struct part *outline_section(const struct outline *outline, const char *key) {
    return part_member(outline_part(outline, 0), key);
}

const struct part *part_member(const struct part *mapping, const char *key) {
    for (int i = 0; mapping && mapping->kind == PART_MAPPING && i < mapping->count; i++) {
        if (strcmp(mapping->children[i].key, key) == 0) {
            return &mapping->children[i];
        }
    }
    return NULL;
}

static double plain_number(const struct part *part) {
    const char *digits = part->text + (*part->text == '-' || *part->text == '+');
    double number = 0;
    size_t length = text_read_number(digits, &number);
    return !length || digits[length] ? NAN : *part->text == '-' ? -number : number;
}

bool part_is_number(const struct part *part) {
    return part && isfinite(plain_number(part));
}

// A name that cannot be defined is left out, and whatever uses it has no value.
static void define_members(struct field_graph *graph, const struct part *section) {
    const struct place nowhere = {"recipe", 1, 1};
    for (int i = 0; section && section->kind == PART_MAPPING && i < section->count; i++) {
        const struct part *member = &section->children[i], *value = part_member(member, "value");
        struct source_text source = {.text = (value ? value : member)->text, .place = nowhere};
        field_define(graph, member->key, nowhere, source, NULL);
    }
}

double outline_number(struct outline *outline, const struct part *part) {
    if (!part || part->kind != PART_TEXT) {
        return NAN;
    }
    if (part_is_number(part)) {
        return plain_number(part);
    }
    enum simd_set simd;
    if (!outline->graph && simd_choose(&simd, NULL) &&
        (outline->graph = field_graph_create(&outline->arena, outline->seed, simd))) {
        define_members(outline->graph, outline_section(outline, "params"));
        define_members(outline->graph, outline_section(outline, "fields"));
    }
    field_id field;
    struct source_text source = {.text = part->text, .place = {"recipe", 1, 1}};
    if (!outline->graph || !field_compile(outline->graph, "", source, &field, NULL)) {
        return NAN;
    }
    struct field_facts facts = field_facts(outline->graph, field);
    return facts.is_constant ? facts.low : NAN;
}
