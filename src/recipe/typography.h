// Undoes what a word processor or a web page does to pasted YAML.
#ifndef TERRANE_RECIPE_TYPOGRAPHY_H
#define TERRANE_RECIPE_TYPOGRAPHY_H

#include <stdint.h>

// Copies valid UTF-8 to `plain`, which has as much room, with straight quotes for curly ones around
// a key or a value, spaces for no-break spaces, and no byte-order marks. `origins` gets the byte of
// `text` at which each character of the copy begins, and then the length of `text`.
void typography_undo(const char *text, char *plain, uint32_t *origins);

#endif
