// What Linux and macOS share.
#include "io/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

int platform_create(const char *path) {
    return open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

int platform_open(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC);
}

int platform_open_device(const char *path) {
    return open(path, O_WRONLY | O_CLOEXEC);
}

void platform_copy_permissions(int file, const char *from) {
    struct stat status;
    if (stat(from, &status) == 0) {
        (void)fchmod(file, status.st_mode & 0777);
    }
}

int64_t platform_write(int file, int64_t offset, const void *bytes, size_t count) {
    count = count < INT32_MAX ? count : INT32_MAX; // macOS refuses more
    return offset < 0 ? write(file, bytes, count) : pwrite(file, bytes, count, offset);
}

int64_t platform_read(int file, int64_t offset, void *bytes, size_t count) {
    return pread(file, bytes, count, offset);
}

bool platform_reserve(int file, const char *folder, uint64_t bytes) {
    struct statvfs disk;
    if (statvfs(folder, &disk) == 0 && disk.f_blocks > 0 && bytes / disk.f_frsize > disk.f_bavail) {
        errno = ENOSPC;
        return false;
    }
    return ftruncate(file, (off_t)bytes) == 0;
}

bool platform_close(int file) {
    return close(file) == 0;
}

static void close_keeping_errno(int file) {
    int cause = errno;
    close(file);
    errno = cause;
}

bool platform_may_read(const char *path) {
    return access(path, R_OK) == 0;
}

bool platform_may_write(const char *path) {
    return access(path, W_OK) == 0;
}

bool platform_replace(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool platform_remove(const char *path) {
    return unlink(path) == 0;
}

bool platform_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

bool platform_remove_folder(const char *path) {
    return rmdir(path) == 0;
}

bool platform_sync_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return errno == EACCES; // a folder that may be written but not read cannot be synced
    }
    bool is_synced = platform_sync(folder) || errno == EINVAL; // nor can those of some file systems
    close_keeping_errno(folder);
    return is_synced;
}

bool platform_list(const char *folder, bool (*visit)(void *context, const char *name),
                   void *context) {
    DIR *stream = opendir(folder);
    if (!stream) {
        return false;
    }
    bool goes_on = true;
    for (const struct dirent *entry; goes_on && (entry = readdir(stream));) {
        const char *name = entry->d_name;
        goes_on = strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || visit(context, name);
    }
    closedir(stream);
    errno = 0;
    return goes_on;
}

bool platform_temporary_folder(char path[PATH_BYTES]) {
    const char *chosen = getenv("TMPDIR");
    return (chosen && platform_real_path(chosen, path)) || platform_real_path(P_tmpdir, path);
}

long platform_process_number(void) {
    return getpid();
}

int platform_lock(const char *path) {
    for (;;) {
        // NFS grants the lock only to a descriptor that may write. Local disks grant it to any,
        // which matters when another user's writer was killed and left the file.
        int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (lock < 0 && errno == EACCES) {
            lock = open(path, O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        }
        if (lock < 0) {
            return -1;
        }
        if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
            errno = errno == EWOULDBLOCK ? EBUSY : errno;
            close_keeping_errno(lock);
            return -1;
        }
        // The last holder may have removed the file between our opening and our locking it.
        struct stat held, named;
        if (fstat(lock, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino) {
            return lock;
        }
        close(lock);
    }
}

void platform_unlock(const char *path, int lock) {
    unlink(path);
    close(lock);
}
