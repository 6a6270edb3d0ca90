// The recipe's own YAML tree, in the form that hosts see.
#include "base/platform.h"
#include "field/field.h"
#include "recipe/keys.h"

#include <math.h>
#include <string.h>
#include <terrane/outline.h>

_Static_assert(TRN_RECIPE_BYTE_LIMIT == DOCUMENT_BYTE_LIMIT, "one limit");

struct outline {
    trn_outline shown;
    struct arena arena;
    const trn_part **parts;
    const struct node *root;
    int *lines; // the one that each byte of the text is on
    uint64_t seed;
    struct field_graph *graph; // made when a number first turns out to be an expression
};

static int count_nodes(const struct node *node) {
    int count = 1;
    for (int i = 0; i < node->child_count; i++) {
        count += count_nodes(node->children[i]);
    }
    return count;
}

static bool describe(struct outline *outline, const struct node *node, const trn_key *key,
                     trn_part *part) {
    static const trn_part_kind kinds[] = {[NODE_EMPTY] = TRN_PART_EMPTY,
                                          [NODE_TEXT] = TRN_PART_TEXT,
                                          [NODE_LIST] = TRN_PART_LIST,
                                          [NODE_MAPPING] = TRN_PART_MAPPING};
    part->kind = kinds[node->kind];
    part->id = outline->shown.part_count++;
    part->text = node->kind == NODE_TEXT ? node->source.text : "";
    part->description = key;
    part->is_expression = key && node->kind == NODE_TEXT && key_takes_expression(key, node);
    part->span = (trn_text_span){node->start, node->end};
    part->first_line = outline->lines[node->key ? node->key->lead : node->start];
    part->last_line = outline->lines[node->end];
    if (node->key) {
        part->key = node->key->source.text;
        part->key_span = (trn_text_span){node->key->lead, node->key->end};
    }
    outline->parts[part->id] = part;

    trn_part *children = ARENA_NEW(&outline->arena, trn_part, node->child_count + 1);
    part->children = children;
    part->count = node->child_count;
    for (int i = 0; children && i < node->child_count; i++) {
        const struct node *child = node->children[i];
        children[i].parent = part;
        if (!describe(outline, child, key_of_child(key, child), &children[i])) {
            return false;
        }
    }
    return children;
}

static bool fill(struct outline *outline, const char *text, trn_error *error) {
    struct arena *arena = &outline->arena;
    size_t length = strlen(text);
    outline->root = document_parse(arena, &(trn_file){"recipe", text, length}, error);
    if (!outline->root) {
        return false;
    }
    outline->shown.text = arena_copy_text(arena, text, length);
    outline->shown.parts = outline->parts =
        ARENA_NEW(arena, const trn_part *, count_nodes(outline->root));
    outline->lines = ARENA_TAKE(arena, int, length + 1);
    trn_part *root = ARENA_NEW(arena, trn_part, 1);
    if (!outline->shown.text || !outline->parts || !outline->lines || !root) {
        return error_out_of_memory(error);
    }
    int line = 1;
    for (size_t i = 0; i <= length; i++) {
        outline->lines[i] = line;
        line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    }
    return describe(outline, outline->root, trn_recipe_keys(), root) || error_out_of_memory(error);
}

trn_outline *trn_outline_create(const char *text, uint64_t seed, trn_error *error) {
    // Spans count the bytes of UTF-8, and these begin UTF-16.
    if ((unsigned char)*text >= 0xfe) {
        error_write(error, TRN_BAD_ARGUMENT, "an outline's text must be UTF-8");
        return NULL;
    }
    struct outline *outline = MEMORY_NEW(&memory_default, struct outline, 1);
    if (!outline) {
        error_out_of_memory(error);
        return NULL;
    }
    outline->arena = arena_make(&memory_default, 256 << 10);
    outline->seed = seed;
    if (!fill(outline, text, error)) {
        trn_outline_destroy(&outline->shown);
        return NULL;
    }
    return &outline->shown;
}

void trn_outline_destroy(trn_outline *outline) {
    if (outline) {
        arena_destroy(&((struct outline *)outline)->arena);
        memory_release(&memory_default, outline);
    }
}

// A name that cannot be defined is left out, and whatever uses it has no value.
static void define_members(struct field_graph *graph, const struct node *section) {
    for (int i = 0; section && section->kind == NODE_MAPPING && i < section->child_count; i++) {
        const struct node *member = section->children[i], *value = node_find(member, "value");
        field_define(graph, member->key->source.text, member->key->source.place,
                     (value ? value : member)->source, NULL);
    }
}

static double evaluate(struct outline *outline, const char *text) {
    enum simd_set simd;
    if (!outline->graph && simd_choose(&simd, NULL) &&
        (outline->graph = field_graph_create(&outline->arena, outline->seed, simd))) {
        define_members(outline->graph, node_find(outline->root, "params"));
        define_members(outline->graph, node_find(outline->root, "fields"));
    }
    field_id field;
    struct source_text source = {.text = text, .place = {"recipe", 1, 1}};
    if (!outline->graph || !field_compile(outline->graph, "", source, &field, NULL)) {
        return NAN;
    }
    struct field_facts facts = field_facts(outline->graph, field);
    return facts.is_constant ? facts.low : NAN;
}

double trn_outline_number(trn_outline *outline, const trn_part *part) {
    if (!part || part->kind != TRN_PART_TEXT) {
        return NAN;
    }
    uint64_t float_mode = platform_float_enter();
    double number;
    if (!document_read_number(part->text, &number) || !isfinite(number)) {
        number = evaluate((struct outline *)outline, part->text);
    }
    platform_float_leave(float_mode);
    return number;
}
