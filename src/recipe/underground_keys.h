// The keys that several of the underground's sections have.
#ifndef TERRANE_RECIPE_UNDERGROUND_KEYS_H
#define TERRANE_RECIPE_UNDERGROUND_KEYS_H

#include "recipe/entry.h"
#include "recipe/underground.h"

// Further than any two blocks are apart in y.
#define FAR (4.0f * TRN_VERTICAL_LIMIT)

enum { PALETTE_ITEM_LIMIT = 256 };

struct interval interval_read(struct entry entry);
struct zone zone_read(struct entry owner);
// A list such as [moss, {clay: 3}].
struct palette palette_read(struct entry entry);
int step_shift_read(struct entry owner);
// A volume from the keys `density`, `threshold` and `spacing`.
struct volume density_read(struct entry owner);

#endif
