// Output files that appear whole or not at all. The bytes go to a file with no name, where the
// system has those, so that even a killed process leaves nothing behind.

#include "io/output.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 16, NAME_TRIES = 1000 };

struct output {
    int descriptor;
    bool direct;        // a pipe or a device
    bool yields;        // to a file that another process has put in its place meanwhile
    atomic_int failure; // the first errno
    uint64_t length;
    size_t buffered;
    char path[PATH_MAX];      // as it was given
    char target[PATH_MAX];    // with links followed
    char folder[PATH_MAX];    // of the target
    char temporary[PATH_MAX]; // empty while the file has no name
    unsigned char buffer[BUFFER_BYTES];
};

bool output_fail(struct output *output, int cause) {
    int none = 0;
    atomic_compare_exchange_strong(&output->failure, &none, cause ? cause : EIO);
    return false;
}

static bool create_named(struct output *output) {
    output->descriptor = open(output->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return output->descriptor >= 0;
}

static bool link_unnamed(struct output *output) {
    char own_path[64];
    snprintf(own_path, sizeof own_path, "/proc/self/fd/%d", output->descriptor);
    return linkat(AT_FDCWD, own_path, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

// Tries hidden names beside the target until `claim` gets one that no other file has.
static bool claim_temporary_name(struct output *output, bool (*claim)(struct output *)) {
    errno = EEXIST;
    for (int i = 0; i < NAME_TRIES && errno == EEXIST; i++) {
        if (snprintf(output->temporary, PATH_MAX, "%s.terrane-%ld-%d.partial", output->folder,
                     (long)getpid(), i) >= PATH_MAX) {
            errno = ENAMETOOLONG;
        } else if (claim(output)) {
            return true;
        }
    }
    output->temporary[0] = '\0';
    return output_fail(output, errno);
}

static bool open_beside_target(struct output *output) {
    if (!realpath(output->path, output->target)) {
        memcpy(output->target, output->path, PATH_MAX);
    }
    const char *slash = strrchr(output->target, '/');
    memcpy(output->folder, slash ? output->target : "./",
           slash ? (size_t)(slash + 1 - output->target) : 2);
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0) {
        output->descriptor = open(output->folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
    }
#endif
    return output->descriptor >= 0 || claim_temporary_name(output, create_named);
}

static bool open_file(struct output *output) {
    struct stat old;
    if (stat(output->path, &old) != 0) {
        return errno == ENOENT && output->path[0] ? open_beside_target(output)
                                                  : output_fail(output, errno);
    }
    if (!S_ISREG(old.st_mode)) {
        output->direct = true;
        output->descriptor = open(output->path, O_WRONLY | O_CLOEXEC);
        return output->descriptor >= 0 || output_fail(output, errno);
    }
    if (access(output->path, W_OK) != 0) {
        return output_fail(output, errno);
    }
    if (!open_beside_target(output)) {
        return false;
    }
    // Some file systems have no modes to keep, which is no reason to fail.
    (void)fchmod(output->descriptor, old.st_mode & 0777);
    return true;
}

// Terrane's world files and Luanti's maps are both SQLite databases.
static bool is_world(const char *path) {
    static const char signature[] = "SQLite format 3";
    char start[sizeof signature] = "";
    struct stat status;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    int descriptor = is_file ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        is_file = read(descriptor, start, sizeof start - 1) > 0;
        close(descriptor);
    }
    return is_file && strcmp(start, signature) == 0;
}

// By whatever spelling or link.
static bool is_same_file(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && S_ISREG(first.st_mode) && stat(other, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool is_folder_above(const char *folder, const char *path) {
    char outer[PATH_MAX], inner[PATH_MAX];
    return realpath(folder, outer) && realpath(path, inner) &&
           strncmp(inner, outer, strlen(outer)) == 0 && inner[strlen(outer)] == '/';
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
    output->descriptor = -1;
    bool fits = snprintf(output->path, PATH_MAX, "%s", path) < PATH_MAX;
    if (fits ? open_file(output) : output_fail(output, ENAMETOOLONG)) {
        return output;
    }
    output_finish(output, false, error);
    return NULL;
}

// A negative offset appends.
static bool write_all(struct output *output, off_t offset, const unsigned char *bytes,
                      size_t count) {
    for (size_t done = 0; done < count && !output->failure;) {
        ssize_t written =
            offset < 0 ? write(output->descriptor, bytes + done, count - done)
                       : pwrite(output->descriptor, bytes + done, count - done, offset + done);
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            output_fail(output, errno);
        }
    }
    return !output->failure;
}

static bool flush(struct output *output) {
    size_t count = output->buffered;
    output->buffered = 0;
    return write_all(output, -1, output->buffer, count);
}

bool output_write(struct output *output, const void *bytes, size_t count) {
    output->length += count;
    if (count > BUFFER_BYTES - output->buffered) {
        return flush(output) && write_all(output, -1, bytes, count);
    }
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
    return write_all(output, (off_t)offset, bytes, count);
}

bool output_reserve(struct output *output, uint64_t bytes) {
    struct statvfs disk;
    if (output->direct) {
        return true;
    }
    if (fstatvfs(output->descriptor, &disk) == 0 && disk.f_blocks > 0 &&
        bytes / disk.f_frsize > disk.f_bavail) {
        return output_fail(output, ENOSPC);
    }
    return ftruncate(output->descriptor, (off_t)bytes) == 0 || output_fail(output, errno);
}

uint64_t output_length(const struct output *output) {
    return output->length;
}

bool output_copy(struct output *output, struct output *source) {
    bool copied = flush(source);
    for (uint64_t done = 0; copied && done < source->length;) {
        ssize_t count = pread(source->descriptor, source->buffer, BUFFER_BYTES, (off_t)done);
        copied = count > 0 ? output_write(output, source->buffer, (size_t)count)
                           : output_fail(source, errno);
        done += (uint64_t)count;
    }
    return copied;
}

void output_yield(struct output *output) {
    output->yields = true;
}

bool output_sync_folder(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        return errno == EACCES; // a folder that may be written but not read cannot be synced
    }
    int cause = fsync(descriptor) == 0 ? 0 : errno;
    close(descriptor);
    errno = cause;
    return cause == 0 || cause == EINVAL; // some file systems do not sync folders
}

static bool put_in_place(struct output *output) {
    // Only a link refuses to replace. Where the file system has none, a rename must do.
    if (output->yields && (link(output->temporary, output->target) == 0 || errno == EEXIST ||
                           access(output->target, F_OK) == 0)) {
        unlink(output->temporary);
        return true;
    }
    return rename(output->temporary, output->target) == 0 || output_fail(output, errno);
}

bool output_finish(struct output *output, bool succeeded, trn_error *error) {
    if (!output) {
        return false;
    }
    // The bytes reach the disk before the name does, or a crash could leave an empty file.
    succeeded = succeeded && flush(output) &&
                (output->direct || fsync(output->descriptor) == 0 || output_fail(output, errno));
    if (succeeded && !output->direct && !output->temporary[0]) {
        succeeded = claim_temporary_name(output, link_unnamed);
    }
    if (output->descriptor >= 0 && close(output->descriptor) != 0 && succeeded) {
        succeeded = output_fail(output, errno);
    }
    if (succeeded && !output->direct) {
        succeeded = put_in_place(output) &&
                    (output_sync_folder(output->folder) || output_fail(output, errno));
    }
    if (!succeeded && output->temporary[0]) {
        unlink(output->temporary);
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
