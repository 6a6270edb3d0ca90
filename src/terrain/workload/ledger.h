// The account that the files of this folder keep, in nanoseconds as field/weight.h has them.
#ifndef TERRANE_TERRAIN_WORKLOAD_LEDGER_H
#define TERRANE_TERRAIN_WORKLOAD_LEDGER_H

#include "field/weight.h"
#include "recipe/recipe.h"

#include <math.h>

#define WORKLOAD_LIMIT 1e10
// Memory is charged too, so the limit is also a gigabyte.
#define TIME_OF_BYTE 10.0

// A part of the recipe, and what it is that takes the time.
struct cause {
    const char *section;
    int member; // or -1 for the whole section
    const char *activity;
};

struct ledger {
    const struct recipe *recipe;
    struct arena *scratch;
    bool is_out_of_memory;
    double total, greatest;
    struct cause greatest_cause;
    double batch_bytes;   // of the largest program so far
    double weighing_time; // that this account itself has taken

    double tile_count;        // that need a surface, for the trees and structures around
    struct field_weight land; // of the height, blended by biomes
};

void ledger_charge(struct ledger *ledger, struct cause cause, double nanoseconds);

// Charges for the memory of a program that gives these fields, and returns its weight. That is
// zero once the limit is passed, so that a refusal is quick.
struct field_weight ledger_add_program(struct ledger *ledger, struct cause cause,
                                       const field_id *fields, int count);

// Charges for running the land, and some fields beside it, on `total` samples, `step` blocks apart
// and up to `batch` at once.
struct land_use {
    const field_id *fields;
    int field_count;
    double total, batch, step;
};
void ledger_charge_land(struct ledger *ledger, struct cause cause, struct land_use use);

// The tiles that a square of that side may touch.
static inline double tiles_across(double blocks) {
    return blocks / TRN_CHUNK_SIZE + 1;
}

static inline double squared(double value) {
    return value * value;
}

// The first sets the count of tiles, which all other charges need.
void flora_count_tiles(struct ledger *ledger);
void flora_charge(struct ledger *ledger);
void underground_charge(struct ledger *ledger);

#endif
