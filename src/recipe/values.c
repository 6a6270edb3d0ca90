// Reading an entry's value: text, numbers, colours, fields and names.
#include "recipe/entry.h"

#include "base/hash.h"
#include "base/scalar.h"

#include <stdio.h>
#include <string.h>

enum { PATH_BYTES = 512 };

// `what` completes "NAME needs ...".
static const char *expect_text(struct entry entry, const char *what) {
    if (!entry_exists(entry)) {
        return NULL;
    }
    const struct node *node = entry.node;
    if (node->kind == NODE_TEXT) {
        return node->source.text;
    }
    const char *after = node->source.written ? node->source.written : "";
    bool is_comment = node->kind == NODE_EMPTY && after[strspn(after, " ")] == '#';
    entry_fail(entry, "%s needs %s, %s", entry_name(entry), what,
               is_comment                 ? "and what follows # is a comment; leave the # out"
               : node->kind == NODE_EMPTY ? "and has no value"
               : node->kind == NODE_LIST  ? "not a list"
                                          : "not keys with values");
    return NULL;
}

const char *entry_text(struct entry entry, const char *fallback) {
    const char *text = expect_text(entry, "text");
    return text ? text : fallback;
}

static bool equal_in_any_case(const char *text, const char *lower) {
    while (*lower && (*text | 0x20) == *lower) {
        text++;
        lower++;
    }
    return !*text && !*lower;
}

bool entry_flag(struct entry entry, bool fallback) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    const char *text = expect_text(entry, "true or false");
    for (size_t i = 0; text && i < COUNT_OF(words); i++) {
        if (equal_in_any_case(text, words[i])) {
            return i % 2;
        }
    }
    if (text) {
        entry_fail(entry, "%s needs true or false, not \"%s\"", entry_name(entry), text);
    }
    return fallback;
}

// Such as ".biomes.taiga.ground.1". A path too long for the buffer keeps its beginning.
static void write_path(const struct node *node, char path[PATH_BYTES]) {
    path[0] = '\0';
    if (!node->parent) {
        return;
    }
    write_path(node->parent, path);
    size_t used = strlen(path);
    if (node->key) {
        snprintf(path + used, PATH_BYTES - used, ".%s", node->key->source.text);
    } else {
        snprintf(path + used, PATH_BYTES - used, ".%d", node->index);
    }
}

uint64_t entry_salt(struct entry entry) {
    char path[PATH_BYTES] = "";
    if (entry.node) {
        write_path(entry.node, path);
    }
    return hash_text(entry.reader->recipe->info.seed, path);
}

static field_id compile(struct entry entry, const char *what) {
    if (!expect_text(entry, what)) {
        return FIELD_NONE;
    }
    char path[PATH_BYTES];
    write_path(entry.node, path);
    struct reader *reader = entry.reader;
    const char *label = arena_copy_text(reader->arena, path, strlen(path));
    field_id field = FIELD_NONE;
    bool compiled = label ? field_compile(reader->recipe->graph, label, entry.node->source, &field,
                                          reader->error)
                          : error_out_of_memory(reader->error);
    return entry_note(entry, compiled) ? field : FIELD_NONE;
}

void entry_check_uses(struct entry entry, field_id field, int uses) {
    if (!entry_ok(entry)) {
        return;
    }
    struct field_facts facts = field_facts(entry.reader->recipe->graph, field);
    if (facts.varies_with_y && !(uses & USES_Y)) {
        entry_fail(entry, "%s has one value a column, so it cannot use y or a 3D noise",
                   entry_name(entry));
    }
    if (facts.inputs && !(uses & USES_INPUTS)) {
        const char *input = recipe_input_name((enum input)__builtin_ctz(facts.inputs));
        entry_fail(entry, "a cycle: %s uses %s, which is known only after %s", entry_name(entry),
                   input, entry_name(entry));
    }
}

field_id entry_field(struct entry entry, float fallback, int uses) {
    if (!entry_ok(entry)) {
        return FIELD_NONE;
    }
    if (!entry.node) {
        field_id constant = field_constant(entry.reader->recipe->graph, fallback);
        entry_note(entry, constant != FIELD_NONE || error_out_of_memory(entry.reader->error));
        return constant;
    }
    field_id field = compile(entry, "a number or an expression");
    entry_check_uses(entry, field, uses);
    return field;
}

// Plain numbers skip the compiler, and keep a double's precision.
static bool read_literal(const char *text, double *value) {
    const char *digits = text + (*text == '-' || *text == '+');
    size_t used = text_read_number(digits, value);
    if (used == 0 || digits[used] != '\0') {
        return false;
    }
    *value = *text == '-' ? -*value : *value;
    return true;
}

double entry_double(struct entry entry, double fallback, double low, double high) {
    const char *text = expect_text(entry, "a number");
    double value = fallback;
    if (text && !read_literal(text, &value)) {
        field_id field = compile(entry, "a number");
        if (field == FIELD_NONE) {
            return fallback;
        }
        struct field_facts facts = field_facts(entry.reader->recipe->graph, field);
        if (!facts.is_constant) {
            entry_fail(entry, "%s needs a number that is the same everywhere", entry_name(entry));
        }
        value = facts.low;
    }
    // Compared as floats, so that a limit of 0.1f admits "0.1".
    if (text && !((float)value >= (float)low && (float)value <= (float)high)) {
        entry_fail(entry, "%s is %s, and must be from %s to %s", entry_name(entry),
                   text_from_number(value).text, text_from_number(low).text,
                   text_from_number(high).text);
    }
    return entry_ok(entry) ? value : fallback;
}

float entry_number(struct entry entry, float fallback, float low, float high) {
    return (float)entry_double(entry, fallback, low, high);
}

int entry_integer(struct entry entry, int fallback, int low, int high) {
    double value = entry_double(entry, fallback, low, high);
    if (value != floor(value)) {
        entry_fail(entry, "%s needs a whole number, not %s", entry_name(entry),
                   text_from_number(value).text);
    }
    return entry_ok(entry) ? (int)fmin(fmax(value, INT32_MIN), INT32_MAX) : fallback;
}

struct range entry_range(struct entry entry, struct range fallback, float low, float high) {
    if (!entry_exists(entry)) {
        return fallback;
    }
    if (!entry_is_list(entry)) {
        float value = entry_number(entry, fallback.low, low, high);
        return entry_ok(entry) ? (struct range){value, value} : fallback;
    }
    if (entry.node->child_count != 2) {
        entry_fail(entry, "%s needs one number, or two as [from, to], with decimal points",
                   entry_name(entry));
    }
    struct range range;
    range.low = entry_number(entry_item(entry, 0), 0, low, high);
    range.high = entry_number(entry_item(entry, 1), 0, low, high);
    if (range.low > range.high) {
        entry_fail(entry, "%s needs the lower number first", entry_name(entry));
    }
    return entry_ok(entry) ? range : fallback;
}

trn_box entry_area(struct entry entry, int corner_limit, int least_side, int side_limit) {
    if (entry_exists(entry) && (!entry_is_list(entry) || entry.node->child_count != 4)) {
        entry_fail(entry, "the area must be four numbers: [x, z, width, depth]");
    }
    trn_box box = {.height = 1};
    box.x = entry_integer(entry_item(entry, 0), 0, -corner_limit, corner_limit);
    box.z = entry_integer(entry_item(entry, 1), 0, -corner_limit, corner_limit);
    box.width = entry_integer(entry_item(entry, 2), 1, least_side, side_limit);
    box.depth = entry_integer(entry_item(entry, 3), 1, least_side, side_limit);
    return box;
}

trn_color entry_color(struct entry entry, trn_color fallback) {
    uint8_t channels[3] = {0};
    if (entry_is_list(entry) && entry.node->child_count == 3) {
        for (int i = 0; i < 3; i++) {
            channels[i] = (uint8_t)entry_integer(entry_item(entry, i), 0, 0, UINT8_MAX);
        }
        return (trn_color){channels[0], channels[1], channels[2], UINT8_MAX};
    }
    const char *what = "a colour such as 5a8f3c or [90, 143, 60]";
    const char *text = expect_text(entry, what);
    if (!text) {
        return fallback;
    }
    const char *digits = text + (*text == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6) {
        entry_fail(entry, "%s needs %s, not \"%s\"", entry_name(entry), what, text);
        return fallback;
    }
    for (int i = 0; i < 6; i++) {
        int digit = digits[i] <= '9' ? digits[i] - '0' : (digits[i] | 0x20) - 'a' + 10;
        channels[i / 2] = (uint8_t)(channels[i / 2] * 16 + digit);
    }
    return (trn_color){channels[0], channels[1], channels[2], UINT8_MAX};
}

int entry_lookup(struct entry entry, const char *what, const void *items, int count,
                 size_t item_bytes) {
    const char *name = expect_text(entry, "a name");
    if (!name) {
        return -1;
    }
    struct suggestion suggestion;
    int index = text_find_name(name, items, count, item_bytes, &suggestion);
    if (index < 0) {
        entry_fail(entry, "unknown %s \"%s\"%s", what, name, suggestion.hint);
    }
    return index;
}

int entry_choice(struct entry entry, int fallback, const char *const *choices) {
    int count = 0;
    while (choices[count]) {
        count++;
    }
    int index = entry_lookup(entry, entry_name(entry), choices, count, sizeof(const char *));
    return index < 0 ? fallback : index;
}

trn_block entry_block(struct entry entry, trn_block fallback) {
    const struct name_table *table = &entry.reader->block_names;
    const char *name = expect_text(entry, "a name");
    int index = name ? name_table_find(table, name) : -1;
    if (name && index < 0) { // for the message
        entry_lookup(entry, "block", table->names, (int)table->count, sizeof *table->names);
    }
    return index < 0 ? fallback : (trn_block)index;
}

trn_block entry_firm_block(struct entry entry) {
    trn_block block = entry_block(entry, AIR);
    const trn_block_info *info = &entry.reader->recipe->blocks[block].info;
    if (entry_exists(entry) && info->block_class != TRN_CLASS_SOLID &&
        info->block_class != TRN_CLASS_CLEAR) {
        entry_fail(entry, "a solid or clear block is needed here, and \"%s\" is neither",
                   info->name);
    }
    return block;
}

trn_block entry_liquid(struct entry entry) {
    trn_block block = entry_block(entry, AIR);
    const trn_block_info *info = &entry.reader->recipe->blocks[block].info;
    if (entry_exists(entry) && info->block_class != TRN_CLASS_LIQUID) {
        entry_fail(entry, "a liquid is needed here, and \"%s\" lacks `class: liquid`", info->name);
    }
    return block;
}

struct biome_set entry_biomes(struct entry entry) {
    const struct recipe *recipe = entry.reader->recipe;
    struct biome_set set;
    memset(&set, entry.node ? 0 : 0xff, sizeof set);
    for (int i = 0, count = entry_list(entry, BIOME_LIMIT); i < count; i++) {
        int biome = entry_lookup(entry_item(entry, i), "biome", recipe->biomes, recipe->biome_count,
                                 sizeof(struct biome));
        if (biome >= 0) {
            biome_set_add(&set, biome);
        }
    }
    return set;
}
