// POSIX calls that tests use and Windows lacks. The build includes this before each test there.
#ifndef TERRANE_TESTS_WINDOWS_LIBC_H
#define TERRANE_TESTS_WINDOWS_LIBC_H

#include <errno.h>
#include <io.h>
#include <malloc.h>
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define malloc_usable_size _msize

static inline int setenv(const char *name, const char *value, int replaces) {
    return replaces || !getenv(name) ? _putenv_s(name, value) : 0;
}

static inline int unsetenv(const char *name) {
    return _putenv_s(name, "");
}

static inline char *mkdtemp(char *pattern) {
    char *place = pattern + strlen(pattern) - 6;
    for (unsigned number = (unsigned)_getpid() << 8;; number++) {
        snprintf(place, 7, "%06x", number & 0xffffff);
        if (mkdir(pattern) == 0) {
            return pattern;
        }
        if (errno != EEXIST) {
            return NULL;
        }
    }
}

#endif
