// docs/keys.md lists the table of keys. `recipe_keys_page_test write` brings it up to date.
#include "support/written_page.h"

#include "recipe/keys.h"

#include <stdio.h>

#define PAGE SOURCE_FOLDER "/docs/keys.md"
#define MARKER "<!-- The rest is written by `build/tests/recipe_keys_page_test write`. -->\n"

enum { ROW_LIMIT = 128, SECTION_LIMIT = 64 };

// The mappings that have a table, in the order in which they were first met.
struct page {
    FILE *stream;
    const trn_key *sections[SECTION_LIMIT];
    char titles[SECTION_LIMIT][64];
    int count;
};

// A key, and the innermost group that limits where it applies.
struct row {
    const trn_key *key, *condition;
};

// A group with a name has its own table, and takes one row.
static int list_rows(const trn_key *group, const trn_key *condition, struct row *rows, int count) {
    for (const trn_key *const *at = group->keys; *at; at++) {
        if ((*at)->type == TRN_KEY_GROUP && !(*at)->name) {
            count = list_rows(*at, *at, rows, count);
        } else {
            assert_true(count < ROW_LIMIT);
            rows[count++] = (struct row){*at, condition};
        }
    }
    return count;
}

static void write_link(struct page *page, const trn_key *key, const char *owner, const char *name) {
    int index = 0;
    while (index < page->count && page->sections[index]->keys != key->keys) {
        index++;
    }
    char *title = page->titles[index];
    if (index == page->count) {
        assert_true(page->count < SECTION_LIMIT - 1);
        page->sections[page->count++] = key;
        snprintf(title, sizeof *page->titles, "%.30s%s%.30s", owner, *owner ? " " : "", name);
    }
    fprintf(page->stream, "[keys](#");
    for (; *title; title++) {
        fputc(*title == ' ' ? '-' : *title, page->stream);
    }
    fputc(')', page->stream);
}

static void write_words(FILE *stream, const char *const *words) {
    for (const char *const *at = words; *at; at++) {
        fprintf(stream, "%s`%s`", at == words ? "" : at[1] ? ", " : " or ", *at);
    }
}

static void write_value(struct page *page, const trn_key *key, const char *owner,
                        const char *name) {
    static const char *const plain[] = {
        [TRN_KEY_FLAG] = "true or false", [TRN_KEY_NUMBER] = "number",
        [TRN_KEY_INTEGER] = "integer",    [TRN_KEY_RANGE] = "range",
        [TRN_KEY_FIELD] = "field",        [TRN_KEY_COLOR] = "colour",
        [TRN_KEY_TEXT] = "text",          [TRN_KEY_FILE] = "file"};
    FILE *stream = page->stream;
    if (key->type == TRN_KEY_LIST || key->type == TRN_KEY_NAMED) {
        if (key->keys) {
            write_link(page, key, owner, name);
            fprintf(stream, ", and ");
        }
        if (key->least == key->most && key->most > 1) {
            fprintf(stream, "%d of: ", key->most);
        } else if (key->most > 1) {
            fprintf(stream, "%s up to %d: ", key->type == TRN_KEY_LIST ? "list of" : "by name,",
                    key->most);
        } else {
            fprintf(stream, "name: ");
        }
        write_value(page, key->item, owner, name);
    } else if (key->keys) {
        write_link(page, key, owner, name);
    } else if (key->type == TRN_KEY_NAME) {
        fprintf(stream, "%.*s", (int)strlen(key->names) - 1, key->names);
    } else if (key->words && strcmp(key->words[0], "plain") == 0) {
        fprintf(stream, "%s[pattern](materials.md#patterns)",
                key->type == TRN_KEY_FILE ? "file or " : "");
    } else if (key->words) {
        write_words(stream, key->words);
    } else {
        fprintf(stream, "%s%s",
                key->type == TRN_KEY_FIELD && !key->reads_inputs ? "plain "
                : key->reads_y                                   ? "3D "
                                                                 : "",
                plain[key->type]);
    }
    // A range that only keeps the arithmetic safe would tell the reader nothing.
    if (key->low < key->high && key->low > -1e9) {
        fprintf(stream, key->high >= 1e9 ? ", from %.15g" : ", %.15g to %.15g", key->low,
                key->high);
    }
    fprintf(stream, "%s%s%s", key->unit ? " (" : "", key->unit ? key->unit : "",
            key->unit ? ")" : "");
    if (key->otherwise) {
        fprintf(stream, "; or ");
        write_value(page, key->otherwise, owner, name);
    }
}

static bool is_like(const trn_key *a, const trn_key *b) {
    return strcmp(a->name, b->name) == 0 && a->low == b->low && a->high == b->high;
}

static void write_usual(FILE *stream, const trn_key *key) {
    fprintf(stream, "%s", key->is_required ? "required" : key->usual ? key->usual : "");
    if (key->version_1) {
        fprintf(stream, "%s(version 1: %s)", key->usual ? " " : "", key->version_1);
    }
}

// Rows that differ only in their default are written as one, with the defaults in turn.
static void write_row(struct page *page, const struct row *row, const struct row *end,
                      const char *owner) {
    FILE *stream = page->stream;
    const trn_key *key = row->key, *condition = row->condition;
    bool is_group = key->type == TRN_KEY_GROUP;
    fprintf(stream, "| `%s`%s | ", key->name, is_group ? " and more" : "");
    write_value(page, key, is_group ? "" : owner, key->name);
    fprintf(stream, " | ");
    for (const struct row *other = row; other < end; other++) {
        if (is_like(key, other->key)) {
            fprintf(stream, other == row ? "" : "; ");
            write_usual(stream, other->key);
        }
    }
    fprintf(stream, " | ");
    if (condition) {
        fprintf(stream, "%s `%s`%s", condition->when_absent ? "Without" : "With", condition->when,
                condition->when_words ? " " : "");
        for (const struct row *other = row; other < end && condition->when_words; other++) {
            if (is_like(key, other->key)) {
                fprintf(stream, other == row ? "" : "; ");
                write_words(stream, other->condition->when_words);
            }
        }
        fprintf(stream, ". ");
    }
    fprintf(stream, "%s |\n", is_group ? "They stand in this mapping." : key->help);
}

static void write_reference(FILE *stream) {
    static struct page page;
    page = (struct page){stream, {trn_recipe_keys()}, {"The recipe"}, 1};
    for (int i = 0; i < page.count; i++) {
        struct row rows[ROW_LIMIT];
        int count = list_rows(page.sections[i], NULL, rows, 0);
        fprintf(stream, "\n## %s\n\n| key | value | default | meaning |\n|---|---|---|---|\n",
                page.titles[i]);
        for (int j = 0; j < count; j++) {
            int first = 0;
            while (first < j && !is_like(rows[first].key, rows[j].key)) {
                first++;
            }
            if (first == j) {
                write_row(&page, &rows[j], rows + count, i ? page.titles[i] : "");
            }
        }
    }
}

static const struct written_page reference = {PAGE, MARKER, write_reference};

TEST(the_page_lists_the_table_of_keys) {
    expect_page_current(reference);
}

// The reader trusts the table's own defaults.
static void expect_sound(const trn_key *key) {
    const char *name = key->name ? key->name : "an item";
    bool is_word = !key->usual || key->type != TRN_KEY_WORD;
    for (const char *const *word = key->words; !is_word && *word; word++) {
        is_word = strcmp(*word, key->usual) == 0;
    }
    expect(is_word, "the default of %s is not one of its words", name);
    if (key->usual && key->low < key->high) {
        double usual = strtod(key->usual + (*key->usual == '['), NULL);
        expect(usual >= key->low && usual <= key->high, "the default of %s is out of range", name);
    }
    expect(!key->least || key->form, "%s does not say what it needs", name);
    for (const trn_key *const *at = key->keys; at && *at; at++) {
        // The migration adds a key only where a mapping is written out.
        expect(!(*at)->version_1 || !key->otherwise, "%s has a short form", name);
        expect_sound(*at);
    }
    if (key->item) {
        expect_sound(key->item);
    }
}

TEST(each_default_is_a_valid_value) {
    expect_sound(trn_recipe_keys());
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "write") == 0) {
        return page_rewrite(reference);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_lists_the_table_of_keys),
        cmocka_unit_test(each_default_is_a_valid_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
