// What running fields would take, foreseen without making their program. Times are in nanoseconds
// on a desktop processor, rounded up, and are the same on every machine.
#ifndef TERRANE_FIELD_WEIGHT_H
#define TERRANE_FIELD_WEIGHT_H

#include "field/field.h"

struct field_weight {
    double sample_time;   // for each sample of a full batch
    double point_time;    // for a sample that is run by itself
    double program_bytes; // which are kept
    double batch_bytes;   // while it runs
    int array_count;      // the results, and the parts that a caller may hold for them
};

// Fields that are FIELD_NONE are left out. False when out of memory.
bool field_weigh(const struct field_graph *graph, const field_id *fields, int count,
                 struct field_weight *weight, struct arena *scratch);

// What compiling all of the graph has taken.
double field_compiling_time(const struct field_graph *graph);

#endif
