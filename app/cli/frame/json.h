// The library's values as JSON, written alike by every command. Each is NULL when out of memory.
#ifndef TERRANE_CLI_JSON_H
#define TERRANE_CLI_JSON_H

#include <jansson.h>
#include <terrane/world.h>

// A string for text such as a path. If it is not UTF-8, it can be printed plainly but not as JSON.
json_t *json_from_text(const char *text);
// A number with no more digits than a float has.
json_t *json_from_float(float value);
// A seed in decimal, as a string, since many readers of JSON keep only 53 bits.
json_t *json_from_seed(uint64_t seed);
// [x, y, z], and [x, y, z, width, height, depth] as --box takes it.
json_t *json_from_position(trn_position position);
json_t *json_from_box(trn_box box);
// The value of each of the recipe's parameters, by name.
json_t *json_from_parameters(const trn_world *world);

#endif
