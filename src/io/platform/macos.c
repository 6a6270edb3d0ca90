// Where macOS differs from Linux. posix.c has the rest.
#include "io/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <libproc.h>
#include <unistd.h>

// A file that has lost its last name can never get another here.
int platform_create_unnamed(const char *folder) {
    (void)folder;
    errno = ENOTSUP;
    return -1;
}

bool platform_give_name(int file, const char *path) {
    (void)file, (void)path;
    errno = ENOTSUP;
    return false;
}

// fsync leaves the bytes in the drive's own cache. It is all that some network folders offer.
bool platform_sync(int file) {
    return fcntl(file, F_FULLFSYNC) == 0 || (errno != EIO && errno != ENOSPC && fsync(file) == 0);
}

// Neither call replaces a file, and most file systems have at least one of them.
bool platform_move(const char *from, const char *to) {
    if (renamex_np(from, to, RENAME_EXCL) == 0) {
        return true;
    }
    if (errno == EEXIST || link(from, to) != 0) {
        return false;
    }
    unlink(from);
    return true;
}

// This sees the processes of the same user.
bool platform_check_unused(const char *path) {
    pid_t users[8];
    int bytes = proc_listpidspath(PROC_ALL_PIDS, 0, path, PROC_LISTPIDSPATH_EXCLUDE_EVTONLY, users,
                                  sizeof users);
    errno = bytes > 0 ? EBUSY : errno;
    return bytes == 0;
}
