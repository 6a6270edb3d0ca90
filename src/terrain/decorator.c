#include "terrain/decorator.h"

#include "terrain/columns.h"

#include <inttypes.h>

void decorator_widen_span(const struct generator *generator, int64_t tile_x, int64_t tile_z,
                          struct stack_span *span) {
    const trn_decorator *decorator = &generator->decorator;
    if (!decorator->decorate) {
        return;
    }
    int32_t low = span->low, high = span->high + CHUNK_SIZE;
    if (decorator->reach) {
        decorator->reach(decorator->context, generator->world, tile_x * CHUNK_SIZE,
                         tile_z * CHUNK_SIZE, &low, &high);
    }
    span->low = min_int(span->low, max_int(low, -TRN_VERTICAL_LIMIT));
    span->high = max_int(span->high, min_int(high, TRN_VERTICAL_LIMIT));
}

// The span counts the trees, which read the tiles around, so it is not found for a deep chunk.
static bool find_whether_reached(const struct generator *generator, trn_position position,
                                 bool *is_reached, struct arena *scratch) {
    struct cache_hold hold = columns_of_tile(generator, position.x, position.z, scratch);
    if (!hold.value) {
        return false;
    }
    struct stack_span span = {.high = ((const struct columns *)hold.value)->highest_top};
    cache_release(hold);
    int64_t bottom = position.y * CHUNK_SIZE;
    if (bottom >= span.high &&
        !chunk_stack_span(generator, position.x, position.z, &span, scratch)) {
        return false;
    }
    *is_reached = bottom < span.high;
    return true;
}

// Also finds whether the chunk is uniform.
static bool check_blocks(const struct generator *generator, struct chunk *chunk, trn_error *error) {
    trn_block least = UINT16_MAX, most = 0;
    for (int i = 0; i < CHUNK_VOLUME; i++) {
        least = chunk->blocks[i] < least ? chunk->blocks[i] : least;
        most = chunk->blocks[i] > most ? chunk->blocks[i] : most;
    }
    chunk->is_uniform = least == most;
    chunk->fill = least;
    if (most < generator->recipe->block_count) {
        return true;
    }
    int index = 0;
    while (chunk->blocks[index] != most) {
        index++;
    }
    trn_box box = chunk_box(chunk->position);
    return error_set(error, TRN_BAD_ARGUMENT,
                     "the decorator put block %d, which the recipe does not have, at %" PRId64
                     ",%" PRId64 ",%" PRId64,
                     most, box.x + index % CHUNK_SIZE, box.y + index / CHUNK_AREA,
                     box.z + index / CHUNK_SIZE % CHUNK_SIZE);
}

bool decorator_apply(const struct generator *generator, struct chunk *chunk,
                     struct arena *scratch) {
    const trn_decorator *decorator = &generator->decorator;
    trn_box box = chunk_box(chunk->position);
    bool is_reached = false;
    if (decorator->decorate && position_is_in_world((trn_position){box.x, box.y, box.z}) &&
        !find_whether_reached(generator, chunk->position, &is_reached, scratch)) {
        return false;
    }
    if (!is_reached) {
        return true;
    }
    trn_error cause = {TRN_BAD_ARGUMENT, .message = "the decorator failed and gave no reason"};
    if (!decorator->decorate(decorator->context, generator->world, &box, chunk_blocks(chunk),
                             &cause) ||
        !check_blocks(generator, chunk, &cause)) {
        // Like the stages, a decorator that ran out of memory may be tried again.
        if (cause.status != TRN_OUT_OF_MEMORY) {
            budget_refuse(generator->jobs->metering.budget, &cause);
        }
        return false;
    }
    return meter_spend(scratch->meter, CHUNK_VOLUME, (struct blame){0});
}
