// Where Linux differs from macOS. posix.c has the rest.
#include "io/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

// Only its entry in /proc can give such a file a name.
int platform_create_unnamed(const char *folder) {
    return access("/proc/self/fd", X_OK) == 0 ? open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666)
                                              : -1;
}

bool platform_give_name(int file, const char *path) {
    char own_path[64];
    snprintf(own_path, sizeof own_path, "/proc/self/fd/%d", file);
    return linkat(AT_FDCWD, own_path, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool platform_sync(int file) {
    return fsync(file) == 0;
}

// Neither call replaces a file, and most file systems have at least one of them.
bool platform_move(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) {
        return true;
    }
    if (errno == EEXIST || link(from, to) != 0) {
        return false;
    }
    unlink(from);
    return true;
}

// The kernel grants a write lease only on a file that nobody else has open.
bool platform_check_unused(const char *path) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    // Were the file opened during the lease, the usual SIGIO would end the host. SIGURG is ignored.
    bool is_granted = fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_WRLCK) == 0;
    int cause = errno == EAGAIN ? EBUSY : errno;
    close(file);
    errno = cause;
    return is_granted;
}
