// The values, over some columns, of the fields that choose biomes and grounds.
#ifndef TERRANE_TERRAIN_RULE_VALUES_H
#define TERRANE_TERRAIN_RULE_VALUES_H

#include "recipe/recipe.h"

// In rising order, with no repeats.
struct field_list {
    field_id *ids;
    size_t count;
};

// The place of a field in the list, or the place where it would go.
static inline size_t field_list_find(struct field_list list, field_id field) {
    size_t low = 0;
    for (size_t high = list.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (list.ids[middle] < field) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// A layer's thickness is left out if it is constant.
struct rule_values {
    const struct recipe *recipe;
    struct field_list fields;
    float **arrays;
    size_t column_count;
};

static inline float *values_of(struct rule_values values, field_id field) {
    return values.arrays[field_list_find(values.fields, field)];
}

static inline struct range range_of(struct rule_values values, field_id field) {
    bool is_constant = field_facts(values.recipe->graph, field).is_constant;
    return field_extent(values.recipe->graph, values_of(values, field),
                        is_constant ? 1 : values.column_count);
}

#endif
