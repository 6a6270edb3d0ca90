// Whether two worlds have the same recipe, however differently it is written.
#include "recipe/files.h"
#include "recipe/keys.h"
#include "world/world.h"

#include <string.h>

static bool is_word_part(char c) {
    return !strchr(" \t\r\n+-*/^%(),<>=!?:", c);
}

// Spaces in an expression count only where they part two words.
static bool is_same_expression(const char *a, const char *b) {
    static const char spaces[] = " \t\r\n";
    for (bool follows_word = false;;) {
        size_t gap_a = strspn(a, spaces), gap_b = strspn(b, spaces);
        a += gap_a;
        b += gap_b;
        double value_a, value_b;
        size_t length_a = follows_word && !gap_a ? 0 : text_read_number(a, &value_a);
        size_t length_b = follows_word && !gap_b ? 0 : text_read_number(b, &value_b);
        if (length_a && length_b && value_a == value_b) {
            a += length_a;
            b += length_b;
            follows_word = true;
        } else if (*a != *b || length_a || length_b ||
                   (follows_word && is_word_part(*a) && !gap_a != !gap_b)) {
            return false;
        } else if (!*a) {
            return true;
        } else {
            follows_word = is_word_part(*a++);
            b++;
        }
    }
}

// `key` describes both nodes, and may be NULL.
static bool is_same_node(const trn_key *key, const struct node *a, const struct node *b) {
    if (key && key->type == TRN_KEY_LIST && a->kind != NODE_LIST) {
        key = key_as_written(key->item, a); // one item alone stands for a list
    }
    if (a->kind == NODE_TEXT || b->kind == NODE_TEXT) {
        return a->kind == b->kind && (key && key_takes_expression(key, a)
                                          ? is_same_expression(a->source.text, b->source.text)
                                          : strcmp(a->source.text, b->source.text) == 0);
    }
    if (a->child_count != b->child_count || (a->child_count > 0 && a->kind != b->kind)) {
        return false;
    }
    // The order of the format's own keys means nothing. That of the user's names gives blocks their
    // ids and biomes their priority.
    bool is_unordered = key && key->type == TRN_KEY_MAPPING && a->kind == NODE_MAPPING;
    for (int i = 0; i < a->child_count; i++) {
        const struct node *child = a->children[i];
        const struct node *other =
            is_unordered ? node_find(b, child->key->source.text) : b->children[i];
        if (!other ||
            (child->key && strcmp(child->key->source.text, other->key->source.text) != 0) ||
            !is_same_node(key_of_child(key, child), child, other)) {
            return false;
        }
    }
    return true;
}

// Built-in models do not count, since an update may change them.
static bool has_files_of(const trn_world_info *info, const trn_world_info *other) {
    for (size_t i = 0; i < other->file_count; i++) {
        const trn_file *wanted = &other->files[i];
        bool is_found = strncmp(wanted->name, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0;
        for (size_t j = 0; j < info->file_count && !is_found; j++) {
            const trn_file *file = &info->files[j];
            is_found = strcmp(file->name, wanted->name) == 0 &&
                       file->byte_count == wanted->byte_count &&
                       memcmp(file->bytes, wanted->bytes, file->byte_count) == 0;
        }
        if (!is_found) {
            return false;
        }
    }
    return true;
}

// A document has been migrated to the newest version by the time that its world exists.
bool trn_recipe_is_same(const trn_world *a, const trn_world *b) {
    return is_same_node(trn_recipe_keys(), a->generator.recipe->document,
                        b->generator.recipe->document) &&
           has_files_of(trn_world_describe(a), trn_world_describe(b));
}
