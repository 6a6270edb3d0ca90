// Running a host's trn_decorator on a chunk that the stages have finished.
#ifndef TERRANE_TERRAIN_DECORATOR_H
#define TERRANE_TERRAIN_DECORATOR_H

#include "terrain/chunk.h"

// Widens the span of what the recipe generates in a stack to hold the decorator's work.
void decorator_widen_span(const struct generator *generator, int64_t tile_x, int64_t tile_z,
                          struct stack_span *span);

// If the decorator fails or gives a block that there is not, this stops the budget with the cause.
bool decorator_apply(const struct generator *generator, struct chunk *chunk, struct arena *scratch);

#endif
