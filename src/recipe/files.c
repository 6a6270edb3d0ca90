#include "recipe/files.h"

#include "base/embedded.h"
#include "base/platform.h"
#include "recipe/entry.h"

#include <stdio.h>

#define BUILTIN_PREFIX "builtin:"

static bool take_builtin(struct entry entry, const char *name, const trn_file *table,
                         trn_file *file) {
    int count = 0;
    while (table && table[count].name) {
        count++;
    }
    struct suggestion suggestion;
    int index = text_find_name(name, table, count, sizeof *table, &suggestion);
    if (!table || index < 0) {
        entry_fail(entry, "nothing built in is named \"%s\"%s", name, suggestion.hint);
        return false;
    }
    *file = table[index];
    return true;
}

static const trn_file *find_named(const trn_file *files, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(files[i].name, name) == 0) {
            return &files[i];
        }
    }
    return NULL;
}

static bool copy_from_host(struct entry entry, const trn_file *given, trn_file *file) {
    if (given->byte_count > FILE_BYTE_LIMIT) {
        entry_fail(entry, "%s: the file is larger than the limit of %d MiB", given->name,
                   FILE_BYTE_LIMIT >> 20);
        return false;
    }
    file->bytes = arena_copy_text(entry.reader->arena, given->bytes, given->byte_count);
    file->byte_count = given->byte_count;
    return entry_note(entry, file->bytes || error_out_of_memory(entry.reader->error));
}

static bool read_from_folder(struct entry entry, const char *name, trn_file *file) {
    const trn_world_options *options = entry.reader->files->options;
    if (!options->recipe_path) {
        entry_fail(entry, "\"%s\" is not among the files that came with this recipe", name);
        return false;
    }
    const char *slash = strrchr(options->recipe_path, '/');
    int folder_length = slash ? (int)(slash + 1 - options->recipe_path) : 0;
    size_t room = (size_t)folder_length + strlen(name) + 2;
    char *folder = ENTRY_NEW(entry, char, room);
    char *path = ENTRY_NEW(entry, char, room);
    if (!folder || !path) {
        return false;
    }
    snprintf(folder, room, "%.*s.", folder_length, options->recipe_path);
    snprintf(path, room, "%.*s%s", name[0] == '/' ? 0 : folder_length, options->recipe_path, name);
    // A recipe written on Windows may part its folders with backslashes.
    for (char *at = path + strlen(path) - strlen(name); (at = strchr(at, '\\'));) {
        *at = '/';
    }

    enum file_standing standing = platform_file_standing(path, folder);
    trn_error cause;
    if (standing == FILE_IS_SPECIAL) {
        entry_fail(entry, "%s: not an ordinary file", path);
    } else if (standing == FILE_IS_OUTSIDE && !options->allow_outside_files) {
        entry_fail(entry, "%s: outside the recipe's folder; move it there, or allow outside files",
                   path);
    } else if (!platform_read_file(entry.reader->arena, path, FILE_BYTE_LIMIT, file, &cause)) {
        if (cause.status == TRN_OUT_OF_MEMORY) {
            return entry_note(entry, error_out_of_memory(entry.reader->error));
        }
        entry_fail(entry, "%s", cause.message);
    } else {
        struct file_source *source = entry.reader->files;
        source->paths[source->path_count++] = path;
    }
    return entry_ok(entry);
}

// The host's files come first, so that a saved world keeps the built-in models that it began with.
static bool find_file(struct entry entry, const char *name, const trn_file *builtins,
                      trn_file *file) {
    const trn_world_options *options = entry.reader->files->options;
    const trn_file *given = find_named(options->files, options->file_count, name);
    if (given) {
        return copy_from_host(entry, given, file);
    }
    if (strncmp(name, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0) {
        return take_builtin(entry, name + strlen(BUILTIN_PREFIX), builtins, file);
    }
    return read_from_folder(entry, name, file);
}

const trn_file *entry_file(struct entry entry, const trn_file *builtins) {
    const char *name = entry_text(entry, NULL);
    if (!name) {
        return NULL;
    }
    struct file_source *source = entry.reader->files;
    const trn_file *known = find_named(source->used, source->used_count, name);
    if (known) {
        return known;
    }
    if (source->used_count == FILE_LIMIT || source->used_bytes > FILE_TOTAL_BYTE_LIMIT) {
        entry_fail(entry, "the recipe's files pass the limit of %d files and %d MiB", FILE_LIMIT,
                   FILE_TOTAL_BYTE_LIMIT >> 20);
        return NULL;
    }
    trn_file *file = &source->used[source->used_count];
    if (!find_file(entry, name, builtins, file)) {
        return NULL;
    }
    file->name = name;
    source->used_count++;
    source->used_bytes += file->byte_count;
    return file;
}
