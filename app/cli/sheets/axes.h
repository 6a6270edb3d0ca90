// What varies from map to map in a sheet.
#ifndef TERRANE_CLI_SHEETS_AXES_H
#define TERRANE_CLI_SHEETS_AXES_H

#include "cli/frame/command.h"

enum { MAP_LIMIT = 1024 };

// The seed, or a parameter.
struct axis {
    char parameter[128]; // empty for seeds
    int64_t first_seed;
    double first, step;
    int count;
};

struct sheet_axes {
    struct axis items[2]; // the first varies the fastest
    int count;
};

// Reads --seeds, --sweep and --against. Returns an exit status.
int axes_read(struct call *call, struct sheet_axes *axes);

#endif
