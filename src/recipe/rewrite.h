// Writes a changed document back into the text that it came from.
#ifndef TERRANE_RECIPE_REWRITE_H
#define TERRANE_RECIPE_REWRITE_H

#include "recipe/document.h"

// The file's text, edited in as few places as will make it parse as `wanted`. Comments, styles,
// anchors and line ends stay. The result is UTF-8, in the arena.
const char *document_rewrite(struct arena *arena, const trn_file *file, const struct node *wanted,
                             trn_error *error);

#endif
