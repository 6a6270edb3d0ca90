// Finding where a part of a recipe stands in its file, for messages that come after it is read.
#ifndef TERRANE_RECIPE_PLACES_H
#define TERRANE_RECIPE_PLACES_H

#include "base/meter.h"
#include "recipe/recipe.h"

enum { WHOLE_SECTION = -1 };

// A member of one of the recipe's sections, by its index, and what is being done for it.
struct recipe_part {
    const char *section;
    int member;
    const char *activity;
};

// Falls back on the section, and then on the start of the recipe, if the part is not written out.
struct blame recipe_blame(const struct recipe *recipe, struct recipe_part part);

// Counts work for a part on the arena's meter. False if the budget has stopped.
static inline bool recipe_spend(const struct recipe *recipe, struct recipe_part part, int64_t work,
                                const struct arena *scratch) {
    return !meter_count(scratch->meter, work) ||
           meter_settle(scratch->meter, recipe_blame(recipe, part));
}

#endif
