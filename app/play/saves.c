#include "play/saves.h"

#include "view/errors.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STEM_LIMIT = 48 };

// FNV-1a.
static uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        digest = (digest ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return digest;
}

// A preset is known by its name alone, so that its world lives on when an update changes it. A file
// is known by what it holds, so that editing it shows a new world. Built-in models do not count,
// since an update may change those too.
static uint64_t digest_recipe(const trn_world_info *info, bool is_file) {
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    if (is_file) {
        digest = digest_bytes(digest, info->recipe.bytes, info->recipe.byte_count);
        for (size_t i = 0; i < info->file_count; i++) {
            if (strncmp(info->files[i].name, "builtin:", strlen("builtin:")) != 0) {
                digest = digest_bytes(digest, info->files[i].bytes, info->files[i].byte_count);
            }
        }
    }
    for (size_t i = 0; i < info->setting_count; i++) {
        digest = digest_bytes(digest, &info->settings[i].value, sizeof(double));
    }
    return digest;
}

// The recipe's name with no folder, no extension and nothing that a shell would mind.
static void write_stem(const char *name, char *stem) {
    const char *slash = strrchr(name, '/');
    const char *start = slash ? slash + 1 : name;
    size_t length = 0;
    for (; start[length] && start[length] != '.' && length < STEM_LIMIT; length++) {
        stem[length] = isalnum((unsigned char)start[length]) ? start[length] : '_';
    }
    stem[length] = '\0';
}

static bool fail(trn_error *error, const char *path, const char *cause) {
    return view_fail(error, TRN_FILE_ERROR,
                     "%.800s: cannot keep a world there: %s; name a file instead", path, cause);
}

static bool make_folders(char *path, trn_error *error) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0700) != 0 && errno != EEXIST) {
            return fail(error, path, strerror(errno));
        }
        *slash = '/';
    }
    return true;
}

static const char *home_folder(void) {
    const char *home = getenv("HOME");
    if (home && *home) {
        return home;
    }
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_dir : NULL;
}

bool saves_find_path(const trn_world *world, const trn_world_options *options, char *path,
                     size_t capacity, trn_error *error) {
    // The XDG specification has a relative path ignored.
    const char *data = getenv("XDG_DATA_HOME");
    bool has_data = data && data[0] == '/';
    const char *root = has_data ? data : home_folder();
    if (!root) {
        return fail(error, "~", "there is no home folder");
    }

    const trn_world_info *info = trn_world_describe(world);
    bool is_file = options->recipe_path || options->recipe;
    char stem[STEM_LIMIT + 1], variant[24] = "";
    write_stem(options->preset ? options->preset : info->recipe.name, stem);
    if (is_file || options->setting_count > 0) {
        snprintf(variant, sizeof variant, "-%016" PRIx64, digest_recipe(info, is_file));
    }
    int length = snprintf(path, capacity, "%s%s/terrane/%s_%" PRId64 "%s.terrane", root,
                          has_data ? "" : "/.local/share", stem, (int64_t)info->seed, variant);
    return (size_t)length < capacity ? make_folders(path, error)
                                     : fail(error, root, "the path is too long");
}
