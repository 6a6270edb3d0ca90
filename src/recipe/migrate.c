#include "recipe/migrate.h"

#include <string.h>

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
    struct node *node = document_parse(owner.reader->arena, &file, owner.reader->error);
    if (entry_note(owner, node)) {
        move_to(node, owner.node->source.place);
    }
    return node;
}

static bool add_old_default(void *context, const trn_key *key) {
    struct entry mapping = *(struct entry *)context;
    if (key->version_1 && !node_find(mapping.node, key->name)) {
        struct node *value = parse_value(mapping, key->version_1);
        if (value && (value->key = parse_value(mapping, key->name))) {
            mapping.node->kind = NODE_MAPPING;
            entry_note(mapping, node_adopt(mapping.reader->arena, mapping.node, value) ||
                                    error_out_of_memory(mapping.reader->error));
        }
    }
    return entry_goes_on(mapping);
}

// What makes no sense is left for the reader to refuse.
static void migrate(struct entry entry) {
    if (!entry.key || !entry_exists(entry)) {
        return;
    }
    struct node *node = entry.node;
    if (entry.key->type == TRN_KEY_LIST && node->kind != NODE_LIST && node->kind != NODE_EMPTY) {
        migrate(entry_item(entry, 0));
        return;
    }
    for (int i = 0; i < node->child_count; i++) {
        migrate(entry_child(entry, i));
    }
    if (entry.key->type == TRN_KEY_MAPPING &&
        (node->kind == NODE_MAPPING || node->kind == NODE_EMPTY)) {
        key_visit(entry.key, node, add_old_default, &entry);
    }
}

void recipe_migrate(struct entry root) {
    if (!entry_is_mapping(root)) {
        entry_reject(root, "this is not a recipe, which begins with `terrane: %d`", RECIPE_VERSION);
    }
    struct entry entry = entry_key(root, "terrane");
    int version = entry_integer(entry);
    if (version > RECIPE_VERSION) {
        entry_reject(entry, "this recipe is of version %d, and Terrane %s reads up to version %d",
                     version, trn_version(), RECIPE_VERSION);
    }
    if (root.reader->mistake_count > 0) {
        entry_stop(root);
    } else if (version == 1) {
        entry.node->uncomposed = entry.node->source.text = "2";
        migrate(root);
    }
}
