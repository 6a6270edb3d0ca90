#include "editor/model/draft.h"

#include "editor/model/strings.h"

#include <stdlib.h>
#include <string.h>

static const char SPACES[] = " \t\r\n";

static const char *text_of(const struct draft *draft) {
    return draft->outline->text;
}

// NULL unless the result is YAML.
static trn_outline *try_splice(const struct draft *draft, trn_text_span span,
                               const char *inserted) {
    char *text = string_splice(text_of(draft), span, inserted);
    trn_outline *outline = text ? trn_outline_create(text, 0, NULL) : NULL;
    free(text);
    return outline;
}

static bool adopt(struct draft *draft, trn_outline *outline) {
    if (outline) {
        trn_outline_destroy(draft->outline);
        draft->outline = outline;
    }
    return outline;
}

// Frees `inserted`, whose "\n" becomes the text's own line end.
static bool splice(struct draft *draft, trn_text_span span, char *inserted) {
    char *converted = string_with_line_ends(inserted, string_line_end(text_of(draft)));
    bool spliced = adopt(draft, try_splice(draft, span, converted));
    free(converted);
    free(inserted);
    return spliced;
}

static size_t line_start(const char *text, size_t offset) {
    while (offset > 0 && text[offset - 1] != '\n' && text[offset - 1] != '\r') {
        offset--;
    }
    return offset;
}

static size_t line_end(const char *text, size_t offset) {
    return offset + strcspn(text + offset, "\r\n");
}

static size_t start_of(const trn_part *part) {
    return part->key ? part->key_span.start : part->span.start;
}

static bool is_bracketed(const struct draft *draft, const trn_part *collection) {
    char first = text_of(draft)[collection->span.start];
    return collection->kind != TRN_PART_TEXT && (first == '[' || first == '{');
}

// ---- Values

// Where value[offset] is written. Folding and quoting change only spaces and add only characters,
// so the two are matched by what is not a space.
static size_t written_offset(const char *text, const trn_part *part, size_t offset) {
    size_t at = part->span.start;
    char first = text[at];
    at = first == '>' || first == '|' ? line_end(text, at) : at + (first == '"' || first == '\'');
    for (size_t i = 0; i < offset && at < part->span.end; i++) {
        if (!strchr(SPACES, part->text[i])) {
            const char *match = memchr(text + at, part->text[i], part->span.end - at);
            at = match ? (size_t)(match - text) + 1 : part->span.end;
        }
    }
    bool follows_space = offset == 0 || strchr(SPACES, part->text[offset - 1]);
    at += follows_space ? strspn(text + at, SPACES) : 0;
    return at < part->span.end ? at : part->span.end;
}

static bool same_but_for_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, SPACES);
        b += strspn(b, SPACES);
        if (*a != *b || !*a) {
            return *a == *b;
        }
    }
}

// Keeps the splice only if the part then reads as the value.
static bool try_value(struct draft *draft, int id, const char *value, trn_text_span span,
                      char *inserted) {
    trn_outline *outline = try_splice(draft, span, inserted);
    const trn_part *part = outline_part(outline, id);
    free(inserted);
    if (part && part->kind == TRN_PART_TEXT && same_but_for_spaces(part->text, value)) {
        return adopt(draft, outline);
    }
    trn_outline_destroy(outline);
    return false;
}

// On one line, in double quotes.
static char *quote(const char *value) {
    char *quoted = calloc(strlen(value) + 2, 2), *end = quoted;
    if (quoted) {
        *end++ = '"';
        for (; *value; value++) {
            end = stpcpy(end, *value == '"' || *value == '\\' ? "\\" : "");
            *end++ = strchr(SPACES, *value) ? ' ' : *value;
        }
        *end = '"';
    }
    return quoted;
}

static bool set_difference(struct draft *draft, const trn_part *part, const char *value) {
    trn_text_span removed, added;
    string_difference(part->text, value, &removed, &added);
    trn_text_span span = {written_offset(text_of(draft), part, removed.start),
                          written_offset(text_of(draft), part, removed.end)};
    span.end = span.end > span.start ? span.end : span.start;
    char *inserted = strndup(value + added.start, added.end - added.start);
    for (char *at = inserted; at && (at = strpbrk(at, "\r\n"));) {
        *at = ' ';
    }
    return try_value(draft, part->id, value, span, inserted);
}

bool draft_set(struct draft *draft, int id, const char *value) {
    const trn_part *part = outline_part(draft->outline, id);
    if (!part || !value || part->kind == TRN_PART_LIST || part->kind == TRN_PART_MAPPING) {
        return false;
    }
    if (part->kind == TRN_PART_TEXT && set_difference(draft, part, value)) {
        return true;
    }
    const char *gap = part->span.start == part->span.end ? " " : "";
    if (!strchr(value, '\n') &&
        try_value(draft, id, value, part->span, string_print("%s%s", gap, value))) {
        return true;
    }
    char *quoted = quote(value);
    bool set = quoted && try_value(draft, id, value, part->span, string_print("%s%s", gap, quoted));
    free(quoted);
    return set;
}

// ---- Items and members

// The new one is written in the manner of its neighbour: on its line, or on a line like it.
static bool insert(struct draft *draft, const trn_part *collection, int index,
                   const char *written) {
    const char *text = text_of(draft);
    if (collection->count == 0) {
        size_t inside = collection->span.start + 1;
        return splice(draft, (trn_text_span){inside, inside}, strdup(written));
    }
    const trn_part *neighbour = &collection->children[index > 0 ? index - 1 : 0];
    size_t start = start_of(neighbour), end = neighbour->span.end;
    if (is_bracketed(draft, collection)) {
        return index > 0
                   ? splice(draft, (trn_text_span){end, end}, string_print(", %s", written))
                   : splice(draft, (trn_text_span){start, start}, string_print("%s, ", written));
    }
    size_t line = line_start(text, collection->span.start);
    int indent = (int)strspn(text + line, " ");
    const char *dash = collection->kind == TRN_PART_LIST ? "- " : "";
    size_t at = index > 0 ? line_end(text, end) : line;
    return splice(draft, (trn_text_span){at, at},
                  string_print("%s%*s%s%s%s", index > 0 ? "\n" : "", indent, "", dash, written,
                               index > 0 ? "" : "\n"));
}

bool draft_insert_item(struct draft *draft, int list, int index, const char *written) {
    const trn_part *part = outline_part(draft->outline, list);
    return part && part->kind == TRN_PART_LIST && index >= 0 && index <= part->count &&
           insert(draft, part, index, written);
}

// `section` is empty, or else missing and then goes after the root's first member.
static bool start_section(struct draft *draft, const char *name, const char *member) {
    const trn_part *root = outline_part(draft->outline, 0);
    const trn_part *section = part_member(root, name);
    if (part_member_count(root) == 0) {
        return false;
    }
    const char *text = text_of(draft);
    if (is_bracketed(draft, root)) {
        char *written = section ? NULL : string_print("%s: {%s}", name, member);
        bool started = written && insert(draft, root, root->count, written);
        free(written);
        return started;
    }
    int indent = (int)strspn(text + line_start(text, root->span.start), " ");
    size_t at = line_end(text, (section ? section : &root->children[0])->span.end);
    return splice(draft, (trn_text_span){at, at},
                  section
                      ? string_print("\n%*s  %s", indent, "", member)
                      : string_print("\n\n%*s%s:\n%*s  %s", indent, "", name, indent, "", member));
}

bool draft_add_member(struct draft *draft, const char *section, const char *key,
                      const char *written) {
    const trn_part *mapping = outline_section(draft->outline, section);
    bool is_mapping = mapping && mapping->kind == TRN_PART_MAPPING;
    // Within braces, a comma would end an expression.
    bool needs_quotes =
        is_bracketed(draft, is_mapping ? mapping : outline_part(draft->outline, 0)) &&
        !strchr("[{", *written) && strchr(written, ',');
    char *member = string_print(needs_quotes ? "%s: \"%s\"" : "%s: %s", key, written);
    bool added = member && (is_mapping ? insert(draft, mapping, mapping->count, member)
                                       : start_section(draft, section, member));
    free(member);
    return added;
}

// With one comma, but with no comment that stands near it.
static trn_text_span bracketed_extent(const char *text, const trn_part *part) {
    trn_text_span span = {start_of(part), part->span.end};
    size_t after = span.end + strspn(text + span.end, " "), before = span.start;
    if (text[after] == ',') {
        return (trn_text_span){span.start, after + 1 + strspn(text + after + 1, " ")};
    }
    while (text[before - 1] == ' ') {
        before--;
    }
    return (trn_text_span){text[before - 1] == ',' ? before - 1 : span.start, span.end};
}

bool draft_remove(struct draft *draft, int id) {
    const trn_part *part = outline_part(draft->outline, id);
    if (!part || !part->parent) {
        return false;
    }
    const char *text = text_of(draft);
    if (is_bracketed(draft, part->parent)) {
        return splice(draft, bracketed_extent(text, part), strdup(""));
    }
    size_t end = line_end(text, part->span.end);
    end += text[end] == '\r';
    end += text[end] == '\n';
    return splice(draft, (trn_text_span){line_start(text, start_of(part)), end}, strdup(""));
}

bool draft_rename(struct draft *draft, int id, const char *key) {
    const trn_part *part = outline_part(draft->outline, id);
    return part && part->key && splice(draft, part->key_span, strdup(key));
}
