#include "recipe/migrate.h"

#include <string.h>

// A key whose default in version 2 differs from what version 1 did.
struct old_default {
    // The mappings that take the key, as keys from the root with dots between them. `*` stands for
    // every member of a mapping, and `[]` for every item of a list or for a value that stands in
    // place of a list. "" is the root.
    const char *path;
    const char *key, *value; // the value is YAML
    const char *only_with;   // if set, only mappings that have this key take it
    const char *short_for;   // if set, a plain value at the path is short for `{THIS: value}`
    const char *only_kind;   // if set, only mappings whose `kind` is this take it
};

// Version 1 read only the voxels and the palette of a model, as they are stored.
// clang-format off
#define MODEL_DEFAULTS(path) \
    {path, "color_numbers", "stored", "model"}, {path, "stray_voxels", "keep", "model"}, \
    {path, "materials", "false", "model"}, {path, "check_colors", "false", "colors"}
// clang-format on

static const struct old_default old_defaults[] = {
    MODEL_DEFAULTS("trees.*"),
    MODEL_DEFAULTS("structures.*"),
    MODEL_DEFAULTS("structures.*.models.[]"),
    MODEL_DEFAULTS("cave_regions.*.structures.[]"),
    {"images.*", "encoding", "brightness"},
    {"images.*", "dequantize", "false"},
    {"images.*", "spline", "catmull_rom"},
    {"overhangs.*", "tallest", "512"},
    {"caves.*", "whole_segments", "true", .only_kind = "worm"},
    {"caves.*", "whole_segments", "true", .only_kind = "ravine"},
    {"biomes.*.trees.[]", "approximate", "true", "kinds"},
    {0},
};

// Messages about a node that the user did not write point at the mapping that holds it.
static void move_to(struct node *node, struct place place) {
    node->source.place = place;
    node->source.written = NULL;
    if (node->key) {
        move_to(node->key, place);
    }
    for (int i = 0; i < node->child_count; i++) {
        move_to(node->children[i], place);
    }
}

static struct node *parse_value(struct entry owner, const char *yaml) {
    trn_file file = {"", yaml, strlen(yaml)};
    struct node *node =
        entry_ok(owner) ? document_parse(owner.reader->arena, &file, owner.reader->error) : NULL;
    if (entry_note(owner, node)) {
        move_to(node, owner.node->source.place);
    }
    return node;
}

static void add_member(struct entry mapping, const char *key, struct node *value) {
    if (value && (value->key = parse_value(mapping, key))) {
        mapping.node->kind = NODE_MAPPING;
        entry_note(mapping, node_adopt(mapping.reader->arena, mapping.node, value) ||
                                error_out_of_memory(mapping.reader->error));
    }
}

static void write_out(struct entry entry, const char *key) {
    struct node *value = ENTRY_NEW(entry, struct node, 1);
    if (value) {
        *value = *entry.node;
        add_member(entry, key, value);
    }
}

static bool is_of_kind(const struct node *mapping, const char *name) {
    const struct node *kind = node_find(mapping, "kind");
    return kind && kind->kind == NODE_TEXT && strcmp(kind->source.text, name) == 0;
}

static void add_default(struct entry owner, const struct old_default *row) {
    if (owner.node->kind == NODE_TEXT && row->short_for) {
        write_out(owner, row->short_for);
    }
    bool is_mapping = owner.node->kind == NODE_MAPPING || owner.node->kind == NODE_EMPTY;
    if (is_mapping && !node_find(owner.node, row->key) &&
        (!row->only_kind || is_of_kind(owner.node, row->only_kind)) &&
        (!row->only_with || node_find(owner.node, row->only_with))) {
        add_member(owner, row->key, parse_value(owner, row->value));
    }
}

static void follow_path(struct entry entry, const char *path, const struct old_default *row) {
    if (!*path) {
        add_default(entry, row);
        return;
    }
    size_t length = strcspn(path, ".");
    const char *rest = path + length + (path[length] == '.');
    const struct node *node = entry.node;
    bool wants_items = *path == '[';
    if (wants_items && node->kind != NODE_LIST && node->kind != NODE_EMPTY) {
        follow_path(entry, rest, row);
        return;
    }
    for (int i = 0; i < node->child_count; i++) {
        const struct node *key = node->children[i]->key;
        bool is_named =
            key && strncmp(key->source.text, path, length) == 0 && !key->source.text[length];
        if (wants_items || (key && *path == '*') || is_named) {
            follow_path((struct entry){entry.reader, node->children[i]}, rest, row);
        }
    }
}

void recipe_migrate(struct entry root) {
    if (!entry_is_mapping(root)) {
        entry_fail(root, "this is not a recipe, which begins with `terrane: %d`", RECIPE_VERSION);
    }
    struct entry entry = entry_required(root, "terrane");
    int version = entry_integer(entry, RECIPE_VERSION, 1, 1 << 20);
    if (version > RECIPE_VERSION) {
        entry_fail(entry, "this recipe is of version %d, and Terrane %s reads up to version %d",
                   version, trn_version(), RECIPE_VERSION);
    }
    if (version != 1) {
        return;
    }
    entry.node->uncomposed = entry.node->source.text = "2";
    for (const struct old_default *row = old_defaults; row->path; row++) {
        follow_path(root, row->path, row);
    }
}
