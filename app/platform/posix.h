// What posix.c lends to the files for Linux and macOS.
#ifndef TERRANE_APP_PLATFORM_POSIX_H
#define TERRANE_APP_PLATFORM_POSIX_H

#include "platform.h"

// Joins `base` and `rest`, which begins and ends in a slash, and makes each folder on the way for
// its owner alone. `base` may be NULL, which fails.
bool posix_make_private_folders(const char *base, const char *rest, char folder[PATH_BYTES]);

#endif
