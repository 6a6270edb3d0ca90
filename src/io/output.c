// Output files that appear whole or not at all. The bytes go to a file with no name, where the
// system has those, so that even a killed process leaves nothing behind.

#include "io/output.h"
#include "base/error.h"
#include "io/platform.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 16, NAME_TRIES = 1000 };

struct output {
    int file;
    bool direct;                // a pipe or a device
    bool yields;                // to a file that another process has put in its place meanwhile
    atomic_int failure;         // the first errno
    uint64_t length;            // of all that was appended
    size_t buffered;            // the end of that, which has yet to be written
    char path[PATH_BYTES];      // as it was given
    char target[PATH_BYTES];    // with links followed
    char folder[PATH_BYTES];    // of the target
    char temporary[PATH_BYTES]; // empty while the file has no name
    unsigned char buffer[BUFFER_BYTES];
};

bool output_fail(struct output *output, int cause) {
    int none = 0;
    atomic_compare_exchange_strong(&output->failure, &none, cause ? cause : EIO);
    return false;
}

static bool create_named(struct output *output) {
    output->file = platform_create(output->temporary);
    return output->file >= 0;
}

static bool name_unnamed(struct output *output) {
    return platform_give_name(output->file, output->temporary);
}

// Tries hidden names beside the target until `claim` gets one that no other file has.
static bool claim_temporary_name(struct output *output, bool (*claim)(struct output *)) {
    errno = EEXIST;
    for (int i = 0; i < NAME_TRIES && errno == EEXIST; i++) {
        if (snprintf(output->temporary, PATH_BYTES, "%s.terrane-%ld-%d.partial", output->folder,
                     platform_process_number(), i) >= PATH_BYTES) {
            errno = ENAMETOOLONG;
        } else if (claim(output)) {
            return true;
        }
    }
    output->temporary[0] = '\0';
    return output_fail(output, errno);
}

static bool open_beside_target(struct output *output) {
    if (!platform_real_path(output->path, output->target)) {
        memcpy(output->target, output->path, PATH_BYTES);
    }
    size_t length = (size_t)(platform_last_part(output->target) - output->target);
    memcpy(output->folder, length ? output->target : "./", length ? length : 2);
    output->file = platform_create_unnamed(output->folder);
    return output->file >= 0 || claim_temporary_name(output, create_named);
}

static bool open_file(struct output *output) {
    struct file_status old;
    if (!platform_file_status(output->path, &old)) {
        return errno == ENOENT && output->path[0] ? open_beside_target(output)
                                                  : output_fail(output, errno);
    }
    if (old.kind != FILE_KIND_ORDINARY) {
        output->direct = true;
        output->file = platform_open_device(output->path);
        return output->file >= 0 || output_fail(output, errno);
    }
    if (!platform_may_write(output->path)) {
        return output_fail(output, errno);
    }
    if (!open_beside_target(output)) {
        return false;
    }
    platform_copy_permissions(output->file, output->path);
    return true;
}

// Terrane's world files and Luanti's maps are both SQLite databases.
static bool is_world(const char *path) {
    static const char signature[] = "SQLite format 3";
    char start[sizeof signature] = "";
    struct file_status status;
    bool is_file = platform_file_status(path, &status) && status.kind == FILE_KIND_ORDINARY;
    int file = is_file ? platform_open(path) : -1;
    if (file >= 0) {
        is_file = platform_read(file, 0, start, sizeof start - 1) > 0;
        platform_close(file);
    }
    return is_file && strcmp(start, signature) == 0;
}

// By whatever spelling or link.
static bool is_same_file(const char *path, const char *other) {
    struct file_status first, second;
    return platform_file_status(path, &first) && first.kind == FILE_KIND_ORDINARY &&
           platform_file_status(other, &second) && first.device == second.device &&
           first.number == second.number;
}

static bool is_folder_above(const char *folder, const char *path) {
    return platform_is_below(path, folder);
}

// The first of the guard's sources that `path` is related to, or NULL.
static const char *find_source(const char *path, struct output_guard guard,
                               bool (*is_related)(const char *path, const char *source)) {
    const trn_world_info *info = guard.source ? trn_world_describe(guard.source) : NULL;
    for (size_t i = 0; info && i < info->source_path_count; i++) {
        if (is_related(path, info->source_paths[i])) {
            return info->source_paths[i];
        }
    }
    return guard.source_path && is_related(path, guard.source_path) ? guard.source_path : NULL;
}

bool output_check(const char *path, struct output_guard guard, trn_error *error) {
    const char *within = find_source(path, guard, is_folder_above);
    if (within) {
        return error_set(error, TRN_FILE_ERROR,
                         "%s holds %s, an input of this run, and is left as it is", path, within);
    }
    if (find_source(path, guard, is_same_file)) {
        return error_set(error, TRN_FILE_ERROR, "%s is an input of this run, and is left as it is",
                         path);
    }
    return guard.may_replace_world || !is_world(path) ||
           error_set(error, TRN_FILE_ERROR, "%s is a world, and is left as it is", path);
}

struct output *output_open(const char *path, struct output_guard guard, trn_error *error) {
    if (!output_check(path, guard, error)) {
        return NULL;
    }
    struct output *output = calloc(1, sizeof *output);
    if (!output) {
        error_out_of_memory(error);
        return NULL;
    }
    output->file = -1;
    bool fits = snprintf(output->path, PATH_BYTES, "%s", path) < PATH_BYTES;
    if (fits ? open_file(output) : output_fail(output, ENAMETOOLONG)) {
        return output;
    }
    output_finish(output, false, error);
    return NULL;
}

// A negative offset writes in order, to a pipe or a device.
static bool write_all(struct output *output, int64_t offset, const unsigned char *bytes,
                      size_t count) {
    for (size_t done = 0; done < count && !output->failure;) {
        int64_t at = offset < 0 ? offset : offset + (int64_t)done;
        int64_t written = platform_write(output->file, at, bytes + done, count - done);
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            output_fail(output, errno);
        }
    }
    return !output->failure;
}

// Writes the last `count` bytes of those that were appended.
static bool write_end(struct output *output, const void *bytes, size_t count) {
    return write_all(output, output->direct ? -1 : (int64_t)(output->length - count), bytes, count);
}

static bool flush(struct output *output) {
    size_t count = output->buffered;
    output->buffered = 0;
    return write_end(output, output->buffer, count);
}

bool output_write(struct output *output, const void *bytes, size_t count) {
    if (count > BUFFER_BYTES - output->buffered) {
        flush(output);
        output->length += count;
        return write_end(output, bytes, count);
    }
    output->length += count;
    if (count > 0) {
        memcpy(output->buffer + output->buffered, bytes, count);
        output->buffered += count;
    }
    return !output->failure;
}

bool output_print(struct output *output, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        return output_fail(output, ENOMEM);
    }
    bool written = output_write(output, text, (size_t)length);
    free(text);
    return written;
}

bool output_write_at(struct output *output, uint64_t offset, const void *bytes, size_t count) {
    // The buffer must not later overwrite these bytes.
    if (offset < output->length && !flush(output)) {
        return false;
    }
    return write_all(output, (int64_t)offset, bytes, count);
}

bool output_reserve(struct output *output, uint64_t bytes) {
    return output->direct || platform_reserve(output->file, output->folder, bytes) ||
           output_fail(output, errno);
}

uint64_t output_length(const struct output *output) {
    return output->length;
}

bool output_copy(struct output *output, struct output *source) {
    bool copied = flush(source);
    for (uint64_t done = 0; copied && done < source->length;) {
        int64_t count = platform_read(source->file, (int64_t)done, source->buffer, BUFFER_BYTES);
        copied = count > 0 ? output_write(output, source->buffer, (size_t)count)
                           : output_fail(source, errno);
        done += (uint64_t)count;
    }
    return copied;
}

void output_yield(struct output *output) {
    output->yields = true;
}

static bool put_in_place(struct output *output) {
    // Where the file system cannot refuse to replace, a look beforehand must do.
    if (output->yields && platform_move(output->temporary, output->target)) {
        return true;
    }
    if (output->yields && (errno == EEXIST || platform_exists(output->target))) {
        platform_remove(output->temporary);
        return true;
    }
    return platform_replace(output->temporary, output->target) || output_fail(output, errno);
}

bool output_finish(struct output *output, bool succeeded, trn_error *error) {
    if (!output) {
        return false;
    }
    // The bytes reach the disk before the name does, or a crash could leave an empty file.
    succeeded = succeeded && flush(output) &&
                (output->direct || platform_sync(output->file) || output_fail(output, errno));
    if (succeeded && !output->direct && !output->temporary[0]) {
        succeeded = claim_temporary_name(output, name_unnamed);
    }
    if (output->file >= 0 && !platform_close(output->file) && succeeded) {
        succeeded = output_fail(output, errno);
    }
    if (succeeded && !output->direct) {
        succeeded = put_in_place(output) &&
                    (platform_sync_folder(output->folder) || output_fail(output, errno));
    }
    if (!succeeded && output->temporary[0]) {
        platform_remove(output->temporary);
    }
    if (output->failure) {
        error_write(error, error_file_status(output->failure), "%s: cannot write: %s", output->path,
                    strerror(output->failure));
    }
    free(output);
    return succeeded;
}

bool trn_output_check(const char *path, const trn_world *source, trn_error *error) {
    return output_check(path, (struct output_guard){.source = source}, error);
}

bool trn_output_save(const char *path, const void *bytes, size_t byte_count,
                     const trn_world *source, trn_error *error) {
    struct output *output = output_open(path, (struct output_guard){.source = source}, error);
    bool written = output && output_write(output, bytes, byte_count);
    return output_finish(output, written, error);
}
