// Where Linux differs from macOS. posix.c has the rest.
#include "../../src/base/sanitizer.h"
#include "platform/posix.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <sys/stat.h>

// The XDG specification has an empty or relative path ignored.
bool platform_saves_folder(char folder[PATH_BYTES]) {
    const char *data = getenv("XDG_DATA_HOME");
    return data && data[0] == '/'
               ? posix_make_private_folders(data, "/terrane/", folder)
               : posix_make_private_folders(getenv("HOME"), "/.local/share/terrane/", folder);
}

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

bool platform_change_times(const char *path, uint64_t times[2]) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    times[0] = nanoseconds(status.st_mtim);
    times[1] = nanoseconds(status.st_ctim);
    return true;
}

// Wayland's library prints a complaint of its own if SDL tries it outside a user's session.
const char *platform_video_drivers(void) {
    bool may_have_wayland = getenv("XDG_RUNTIME_DIR") || getenv("WAYLAND_DISPLAY");
    return may_have_wayland || getenv("SDL_VIDEODRIVER") ? NULL : "x11,kmsdrm";
}

const char *platform_graphics_advice(void) {
    return "on Debian, the packages libegl1, libgl1 and libgl1-mesa-dri draw without a graphics "
           "card";
}

// Once a driver is unloaded, all that its globals pointed to looks like a leak.
void platform_keep_graphics_driver(void) {
#if SANITIZER_GAP
    struct link_map *library = NULL;
    dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, &library);
    for (; library; library = library->l_next) {
        dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
#endif
}
