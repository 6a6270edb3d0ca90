// Where macOS differs from Linux. posix.c has the rest.
#include "platform/posix.h"

#include <stdlib.h>
#include <sys/stat.h>

bool platform_saves_folder(char folder[PATH_BYTES]) {
    return posix_make_private_folders(getenv("HOME"), "/Library/Application Support/terrane/",
                                      folder);
}

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

bool platform_change_times(const char *path, uint64_t times[2]) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    times[0] = nanoseconds(status.st_mtimespec);
    times[1] = nanoseconds(status.st_ctimespec);
    return true;
}

const char *platform_video_drivers(void) {
    return NULL;
}

const char *platform_graphics_advice(void) {
    return "macOS draws only for a user who is logged in at the screen";
}

void platform_keep_graphics_driver(void) {
}
