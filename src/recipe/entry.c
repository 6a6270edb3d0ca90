// Finding entries: keys, items and members, and the keys that nobody asked for.
#include "recipe/entry.h"

#include <string.h>

// A key this many edits from a missing one is taken for a misspelling of it.
enum { MISSPELLING_DISTANCE = 2 };

struct asked_key {
    const char *name;
    struct asked_key *next;
};

static struct entry beside(struct entry entry, struct node *node) {
    if (node) {
        node->was_read = true;
    }
    return (struct entry){entry.reader, node};
}

bool entry_is_mapping(struct entry entry) {
    return entry_exists(entry) && entry.node->kind == NODE_MAPPING;
}

bool entry_is_list(struct entry entry) {
    return entry_exists(entry) && entry.node->kind == NODE_LIST;
}

PRINTF_LIKE(3, 0)
static void fail_at(struct reader *reader, const struct node *node, const char *format,
                    va_list arguments) {
    if (!reader->failed) {
        struct place whole_file = {.file = reader->recipe->info.recipe.name};
        error_write_list(reader->error, node ? node->source.place : whole_file, format, arguments);
        reader->failed = true;
    }
}

void entry_fail(struct entry entry, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_at(entry.reader, entry.node, format, arguments);
    va_end(arguments);
}

void entry_fail_at_key(struct entry entry, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_at(entry.reader, entry.node && entry.node->key ? entry.node->key : entry.node, format,
            arguments);
    va_end(arguments);
}

void entry_fail_with(struct entry entry, const trn_error *cause) {
    if (cause->status != TRN_OUT_OF_MEMORY) {
        entry_fail(entry, "%s", cause->message);
    } else if (entry_ok(entry)) {
        entry_note(entry, error_out_of_memory(entry.reader->error));
    }
}

void *entry_allocate(struct entry entry, size_t count, size_t item_bytes) {
    void *memory = arena_take_zeroed(entry.reader->arena, count, item_bytes);
    if (!memory && entry_ok(entry)) {
        entry_note(entry, error_out_of_memory(entry.reader->error));
    }
    return memory;
}

// A key with nothing after it counts as an empty mapping.
static bool expect_mapping(struct entry entry) {
    if (entry_exists(entry) && entry.node->kind != NODE_MAPPING && entry.node->kind != NODE_EMPTY) {
        entry_fail(entry, "%s needs keys with values, written as `key: value`", entry_name(entry));
    }
    return entry_exists(entry);
}

static void remember_key(struct entry mapping, const char *key) {
    for (const struct asked_key *asked = mapping.node->asked; asked; asked = asked->next) {
        if (strcmp(asked->name, key) == 0) {
            return;
        }
    }
    size_t length = strlen(key);
    struct asked_key *asked = ENTRY_NEW(mapping, struct asked_key, 1);
    char *name = ENTRY_NEW(mapping, char, length + 1);
    if (asked && name) {
        *asked = (struct asked_key){memcpy(name, key, length + 1), mapping.node->asked};
        mapping.node->asked = asked;
    }
}

struct entry entry_key(struct entry mapping, const char *key) {
    if (!expect_mapping(mapping)) {
        return beside(mapping, NULL);
    }
    remember_key(mapping, key);
    return beside(mapping, node_find(mapping.node, key));
}

static void fail_unknown_key(struct entry member, const char *hint) {
    entry_fail_at_key(member, "unknown key \"%s\"%s", entry_name(member), hint);
}

struct entry entry_required(struct entry mapping, const char *key) {
    struct entry entry = entry_key(mapping, key);
    if (entry.node || !entry_exists(mapping)) {
        return entry;
    }
    for (int i = 0; i < mapping.node->child_count; i++) {
        struct entry member = {mapping.reader, mapping.node->children[i]};
        struct suggestion suggestion = suggestion_for(entry_name(member));
        suggestion_offer(&suggestion, key);
        if (!member.node->was_read && suggestion.distance <= MISSPELLING_DISTANCE) {
            fail_unknown_key(member, suggestion.hint);
        }
    }
    entry_fail_at_key(mapping, "%s needs the key \"%s\"", entry_name(mapping), key);
    return entry;
}

static void check_own_keys(struct entry mapping) {
    for (int i = 0; entry_is_mapping(mapping) && i < mapping.node->child_count; i++) {
        struct entry member = {mapping.reader, mapping.node->children[i]};
        if (!member.node->was_read) {
            struct suggestion suggestion = suggestion_for(entry_name(member));
            for (const struct asked_key *asked = mapping.node->asked; asked; asked = asked->next) {
                suggestion_offer(&suggestion, asked->name);
            }
            fail_unknown_key(member, suggestion.hint);
        }
    }
}

void entry_check_keys(struct entry entry) {
    check_own_keys(entry);
    for (int i = 0; entry_exists(entry) && i < entry.node->child_count; i++) {
        entry_check_keys((struct entry){entry.reader, entry.node->children[i]});
    }
}

static int limited_count(struct entry entry, int count, int limit) {
    if (count > limit) {
        entry_fail_at_key(entry, "%s has %d items, and the limit is %d", entry_name(entry), count,
                          limit);
    }
    return count > limit ? 0 : count;
}

int entry_list(struct entry list, int limit) {
    if (!entry_exists(list) || list.node->kind == NODE_EMPTY) {
        return 0;
    }
    return limited_count(list, list.node->kind == NODE_LIST ? list.node->child_count : 1, limit);
}

static struct entry child(struct entry parent, int index) {
    bool exists = entry_exists(parent) && index < parent.node->child_count;
    return beside(parent, exists ? parent.node->children[index] : NULL);
}

struct entry entry_item(struct entry list, int index) {
    if (entry_exists(list) && list.node->kind != NODE_LIST) {
        return beside(list, index == 0 ? list.node : NULL);
    }
    return child(list, index);
}

int entry_members(struct entry mapping, int limit) {
    return expect_mapping(mapping) ? limited_count(mapping, mapping.node->child_count, limit) : 0;
}

struct entry entry_member(struct entry mapping, int index) {
    return entry_is_mapping(mapping) ? child(mapping, index) : beside(mapping, NULL);
}

// An item of a list goes by the list's name.
const char *entry_name(struct entry entry) {
    for (const struct node *node = entry.node; node; node = node->parent) {
        if (node->key) {
            return node->key->source.text;
        }
    }
    return "a recipe";
}

struct entry entry_name_entry(struct entry entry) {
    return beside(entry, entry.node ? entry.node->key : NULL);
}
