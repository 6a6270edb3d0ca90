// The file is watched by its name and its status, which also sees a rename over it, a link's target
// and a network folder.
#include "editor/model/document.h"

#include "editor/model/strings.h"
#include "platform.h"
#include "view/errors.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <terrane/output.h>
#include <utf8proc.h>

// The encodings that a recipe may have, each known by the bytes that it begins with.
static const struct encoding {
    const char *mark;
    bool is_utf16, is_big_endian;
} encodings[] = {{"\xff\xfe", true}, {"\xfe\xff", true, true}, {"\xef\xbb\xbf"}, {""}};
static const struct encoding *const PLAIN_UTF8 = &encodings[3];

struct document {
    char *steps[HISTORY_STEP_LIMIT + 1]; // whole texts, the oldest first
    int step_count, current;
    bool step_is_open;
    uint64_t revision;

    char *path;
    char *saved; // what the file held when it was last loaded or saved
    const struct encoding *format;
    uint64_t known_stamp, last_stamp;
    bool has_conflict, is_gone;
};

uint64_t file_stamp(const char *path) {
    struct file_status status;
    uint64_t times[2];
    if (!platform_file_status(path, &status) || !platform_change_times(path, times)) {
        return 0;
    }
    const uint64_t facts[] = {status.number, status.bytes, times[0], times[1]};
    uint64_t stamp = 0;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
        stamp = (stamp ^ facts[i]) * UINT64_C(0x9e3779b97f4a7c15);
        stamp ^= stamp >> 32;
    }
    return stamp | 1;
}

static char *decode(const char *path, const char *bytes, size_t count,
                    const struct encoding **format, trn_error *error) {
    const struct encoding *encoding = encodings;
    while (strlen(encoding->mark) > count ||
           memcmp(bytes, encoding->mark, strlen(encoding->mark)) != 0) {
        encoding++;
    }
    *format = encoding;
    size_t skipped = encoding->is_utf16 ? 0 : strlen(encoding->mark);
    trn_file file = {path, bytes + skipped, count - skipped};
    char *text = malloc(2 * count + 1);
    if (!(text ? trn_recipe_decode(&file, text, error) : view_out_of_memory(error))) {
        free(text);
        return NULL;
    }
    return text;
}

static char *put_utf16(char *end, int32_t unit, const struct encoding *encoding) {
    end[encoding->is_big_endian] = (char)unit;
    end[!encoding->is_big_endian] = (char)(unit >> 8);
    return end + 2;
}

// `end` has room for the mark and twice the text. Returns the end of what has been written, or NULL
// if the text is not UTF-8.
static char *encode(const char *text, const struct encoding *encoding, char *end) {
    end = stpcpy(end, encoding->mark);
    for (utf8proc_ssize_t length; *text; text += length) {
        int32_t code;
        if ((length = utf8proc_iterate((const uint8_t *)text, -1, &code)) < 0) {
            return NULL;
        }
        if (!encoding->is_utf16) {
            end += utf8proc_encode_char(code, (uint8_t *)end);
        } else if (code <= 0xffff) {
            end = put_utf16(end, code, encoding);
        } else { // a surrogate pair
            end = put_utf16(end, 0xd800 + ((code - 0x10000) >> 10), encoding);
            end = put_utf16(end, 0xdc00 + (code & 0x3ff), encoding);
        }
    }
    return end;
}

// Fails with TRN_NOT_FOUND where there is no file.
static char *read_text(const char *path, const struct encoding **format, trn_error *error) {
    struct file_status status;
    if (platform_file_status(path, &status) && status.kind != FILE_KIND_ORDINARY) {
        view_fail(error, TRN_FILE_ERROR, "%s: not an ordinary file", path);
        return NULL;
    }
    FILE *stream = platform_open_stream(path);
    if (!stream) {
        view_fail(error, errno == ENOENT ? TRN_NOT_FOUND : TRN_FILE_ERROR, "%s: %s", path,
                  strerror(errno));
        return NULL;
    }
    char *bytes = malloc(TRN_RECIPE_BYTE_LIMIT + 1), *text = NULL;
    size_t count = bytes ? fread(bytes, 1, TRN_RECIPE_BYTE_LIMIT + 1, stream) : 0;
    if (!bytes || ferror(stream)) {
        view_fail(error, TRN_FILE_ERROR, "%s: %s", path, strerror(errno));
    } else if (count > TRN_RECIPE_BYTE_LIMIT) {
        view_fail(error, TRN_BEYOND_LIMIT, "%s: the file is larger than the limit of %d MiB", path,
                  TRN_RECIPE_BYTE_LIMIT >> 20);
    } else {
        text = decode(path, bytes, count, format, error);
    }
    free(bytes);
    fclose(stream);
    return text;
}

struct document *document_open(const char *path, const char *first_text, trn_error *error) {
    struct document *document = calloc(1, sizeof *document);
    trn_error cause = {.status = TRN_NOT_FOUND};
    if (document) {
        document->format = PLAIN_UTF8;
    }
    if (document && path) {
        document->known_stamp = document->last_stamp = file_stamp(path);
        document->saved = read_text(path, &document->format, &cause);
        document->path = strdup(path);
    }
    if (document && !document->saved && cause.status != TRN_NOT_FOUND) {
        view_fail(error, cause.status, "%s", cause.message);
    } else if (!document || (path && !document->path) ||
               !(document->saved = document->saved ? document->saved : strdup(first_text)) ||
               !(document->steps[document->step_count++] = strdup(document->saved))) {
        view_out_of_memory(error);
    } else {
        document->revision = 1;
        return document;
    }
    document_close(document);
    return NULL;
}

static void keep_steps(struct document *document, int count) {
    while (document->step_count > count) {
        free(document->steps[--document->step_count]);
    }
}

void document_close(struct document *document) {
    if (document) {
        keep_steps(document, 0);
        free(document->path);
        free(document->saved);
        free(document);
    }
}

const char *document_text(const struct document *document) {
    return document->steps[document->current];
}

const char *document_path(const struct document *document) {
    return document->path;
}

uint64_t document_revision(const struct document *document) {
    return document->revision;
}

bool document_is_modified(const struct document *document) {
    return document->is_gone || strcmp(document_text(document), document->saved) != 0;
}

// ---- History

static void forget_old_steps(struct document *document, size_t bytes_a_step) {
    while (document->step_count > HISTORY_STEP_LIMIT ||
           (size_t)document->step_count * bytes_a_step > HISTORY_BYTE_LIMIT) {
        free(document->steps[0]);
        memmove(document->steps, document->steps + 1,
                (size_t)--document->step_count * sizeof *document->steps);
    }
}

bool document_change(struct document *document, const char *text, trn_error *error) {
    if (strcmp(text, document_text(document)) == 0) {
        return true;
    }
    size_t length = strlen(text);
    if (length > 3 * (size_t)TRN_RECIPE_BYTE_LIMIT) {
        return view_fail(error, TRN_BEYOND_LIMIT, "a recipe is at most %d MiB",
                         TRN_RECIPE_BYTE_LIMIT >> 20);
    }
    char *copy = strdup(text);
    if (!copy) {
        return view_out_of_memory(error);
    }
    keep_steps(document, document->current + !document->step_is_open);
    forget_old_steps(document, length);
    document->current = document->step_count++;
    document->steps[document->current] = copy;
    document->step_is_open = true;
    document->revision++;
    return true;
}

void document_end_step(struct document *document) {
    // A drag that ends where it began is no step.
    if (document->step_is_open && document->current > 0 &&
        strcmp(document->steps[document->current - 1], document_text(document)) == 0) {
        keep_steps(document, document->current--);
    }
    document->step_is_open = false;
}

bool document_can_undo(const struct document *document) {
    return document->current > 0;
}

bool document_can_redo(const struct document *document) {
    return document->current < document->step_count - 1;
}

void document_undo(struct document *document) {
    document_end_step(document);
    if (document_can_undo(document)) {
        document->current--;
        document->revision++;
    }
}

void document_redo(struct document *document) {
    if (document_can_redo(document)) {
        document->current++;
        document->revision++;
    }
}

// ---- The file

// Takes the text.
static void note_saved(struct document *document, char *text, const struct encoding *format) {
    free(document->saved);
    document->saved = text;
    document->format = format;
    document->has_conflict = document->is_gone = false;
}

// Takes the text.
static bool load(struct document *document, char *text, const struct encoding *format,
                 trn_error *error) {
    document_end_step(document);
    if (!document_change(document, text, error)) {
        free(text);
        return false;
    }
    document_end_step(document);
    note_saved(document, text, format);
    return true;
}

bool document_reload(struct document *document, trn_error *error) {
    const struct encoding *format = PLAIN_UTF8;
    char *text = read_text(document->path, &format, error);
    return text && load(document, text, format, error);
}

bool document_watch(struct document *document) {
    if (!document->path) {
        return false;
    }
    uint64_t stamp = file_stamp(document->path);
    bool has_settled = stamp == document->last_stamp;
    document->last_stamp = stamp;
    if (!has_settled || stamp == document->known_stamp) {
        return false;
    }
    document->known_stamp = stamp;
    const struct encoding *format = PLAIN_UTF8;
    char *text = read_text(document->path, &format, NULL);
    if (!text) {
        document->is_gone = true;
        document->has_conflict = false;
    } else if (strcmp(text, document->saved) == 0 || strcmp(text, document_text(document)) == 0) {
        note_saved(document, text, format);
    } else if (strcmp(document_text(document), document->saved) == 0) {
        return load(document, text, format, NULL);
    } else {
        document->has_conflict = true;
        free(text);
    }
    return false;
}

bool document_has_conflict(const struct document *document) {
    return document->has_conflict;
}

// This reads the file, since a stamp can miss a write within one tick of the file system's clock.
static bool check_unseen(const struct document *document, const char *path, trn_error *error) {
    struct file_status status;
    if (!platform_file_status(path, &status)) {
        return true;
    }
    if (status.kind != FILE_KIND_ORDINARY) {
        return view_fail(error, TRN_FILE_ERROR, "%s: not an ordinary file", path);
    }
    if (!document->path || strcmp(path, document->path) != 0) {
        return view_fail(error, TRN_BUSY, "%s already exists", path);
    }
    const struct encoding *format = PLAIN_UTF8;
    char *text = read_text(path, &format, NULL);
    bool is_known =
        text && (strcmp(text, document->saved) == 0 || strcmp(text, document_text(document)) == 0);
    free(text);
    return is_known || view_fail(error, TRN_BUSY, "%s has changed since it was loaded", path);
}

static bool write_file(const char *path, const char *bytes, size_t count, trn_error *error) {
    if (count > TRN_RECIPE_BYTE_LIMIT) {
        return view_fail(error, TRN_BEYOND_LIMIT, "a recipe is at most %d MiB",
                         TRN_RECIPE_BYTE_LIMIT >> 20);
    }
    return trn_output_save(path, bytes, count, NULL, error);
}

bool document_save(struct document *document, const char *path, bool overwrite, trn_error *error) {
    if (!overwrite && !check_unseen(document, path, error)) {
        return false;
    }
    char *bytes = malloc(2 * strlen(document_text(document)) + 4);
    char *end = bytes ? encode(document_text(document), document->format, bytes) : NULL;
    if (bytes && !end) {
        free(bytes);
        return view_fail(error, TRN_BAD_RECIPE, "the text holds bytes that are not UTF-8");
    }
    char *text = strdup(document_text(document)), *own_path = strdup(path);
    bool saved = bytes && text && own_path ? write_file(path, bytes, (size_t)(end - bytes), error)
                                           : view_out_of_memory(error);
    free(bytes);
    if (!saved || !text || !own_path) {
        free(text);
        free(own_path);
        return false;
    }
    document_end_step(document);
    note_saved(document, text, document->format);
    document->revision += !document->path || strcmp(document->path, own_path) != 0;
    free(document->path);
    document->path = own_path;
    return true;
}
