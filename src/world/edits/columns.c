// Columns as edits have left them. The blocks alone cannot tell a player's wall from a tree, so
// each edited chunk is compared with the generated one.
#include "world/query/columns.h"
#include "base/error.h"
#include "base/sized.h"
#include "world/edits/cursor.h"

// What edits have done to each column of a tile.
struct tile_changes {
    int32_t changed_top[CHUNK_AREA]; // one above the highest changed block
    int32_t placed_top[CHUNK_AREA];  // the same, of those that now collide
};
enum { NO_CHANGE = -TRN_VERTICAL_LIMIT };

struct revision {
    trn_world *world;
    trn_grid grid;
    trn_column *columns;
    atomic_flag has_failed;
    trn_error *error;
};

static bool compare_chunk(trn_world *world, struct chunk *generated, struct tile_changes *changes,
                          struct arena *scratch, trn_error *error) {
    if (!chunk_generate(&world->generator, generated, scratch)) {
        return generator_failure(&world->generator, error);
    }
    struct packed_chunk *edited = world_hold_chunk(world, generated->position, error);
    if (!edited) {
        return false;
    }
    const trn_block *before = chunk_blocks(generated);
    for (int i = 0; i < CHUNK_VOLUME; i++) {
        trn_block now = packed_get(edited, i);
        if (now != before[i]) {
            int32_t top = (int32_t)generated->position.y * CHUNK_SIZE + i / CHUNK_AREA + 1;
            changes->changed_top[i % CHUNK_AREA] = top;
            if (info_of(world, now)->collides) {
                changes->placed_top[i % CHUNK_AREA] = top;
            }
        }
    }
    packed_release(edited);
    return true;
}

static bool find_changes(trn_world *world, trn_position tile, struct stack_span span,
                         struct tile_changes *changes, struct arena *scratch, trn_error *error) {
    for (int i = 0; i < CHUNK_AREA; i++) {
        changes->changed_top[i] = changes->placed_top[i] = NO_CHANGE;
    }
    struct arena_mark mark = arena_mark(scratch);
    trn_block *blocks = ARENA_TAKE(scratch, trn_block, CHUNK_VOLUME);
    bool is_found = blocks || generator_failure(&world->generator, error);
    for (tile.y = chunk_of(span.low); tile.y < chunk_of(span.high) && is_found; tile.y++) {
        struct table_answer answer = table_find(world->edits->table, tile);
        packed_release(answer.packed);
        struct chunk generated = {.position = tile, .blocks = blocks};
        is_found = !answer.is_edited || compare_chunk(world, &generated, changes, scratch, error);
    }
    arena_rewind(scratch, mark);
    return is_found;
}

// Goes down from the highest thing that matters, through any water, to the first ground.
static void revise_column(struct cursor *cursor, int64_t x, int64_t z,
                          const struct tile_changes *changes, trn_column *column) {
    int index = tile_index(within_chunk(x), within_chunk(z));
    if (changes->changed_top[index] < column->y) {
        return;
    }
    int32_t ground_limit = max_int(column->y, changes->placed_top[index]);
    int32_t top =
        max_int(changes->changed_top[index], column->has_water ? column->water_level : column->y);
    int32_t water_top = NO_CHANGE;
    trn_block block = AIR;
    for (; top > -TRN_VERTICAL_LIMIT && !cursor->has_failed; top--) {
        block = cursor_read(cursor, (trn_position){x, top - 1, z});
        if (top <= ground_limit && info_of(cursor->world, block)->collides) {
            break;
        }
        if (water_top == NO_CHANGE && info_of(cursor->world, block)->liquid != AIR) {
            water_top = top;
        }
    }
    column->ground = block;
    column->height = top == column->y ? column->height : (float)top;
    column->y = top;
    column->has_water = water_top != NO_CHANGE;
    column->water_level = column->has_water ? water_top : 0;
    column->water_depth = column->has_water ? (float)(water_top - top) : 0;
}

// One past the last sample, of `count` along an axis, that shares a tile with sample `first`.
static int end_of_tile(int64_t origin, int step, int first, int count) {
    int room = CHUNK_SIZE - 1 - within_chunk(origin + (int64_t)first * step);
    return (int)min_int64(count, (int64_t)first + room / step + 1);
}

// Revises the samples that share a tile with the one at (first_x, first_z), which is their corner.
static bool revise_tile(const struct revision *revision, int first_x, int first_z,
                        struct arena *scratch, trn_error *error) {
    trn_grid grid = revision->grid;
    trn_position tile = {chunk_of(grid.x + (int64_t)first_x * grid.step), 0,
                         chunk_of(grid.z + (int64_t)first_z * grid.step)};
    struct stack_span span = {.low = INT32_MAX, .high = INT32_MIN};
    table_widen_span(revision->world->edits->table, tile.x, tile.z, &span);
    if (span.low > span.high) {
        return true;
    }
    struct tile_changes changes;
    if (!find_changes(revision->world, tile, span, &changes, scratch, error)) {
        return false;
    }
    struct cursor cursor = {.world = revision->world, .error = error};
    size_t stride = revision->columns->size;
    for (int64_t z = first_z; z < end_of_tile(grid.z, grid.step, first_z, grid.depth); z++) {
        for (int64_t x = first_x; x < end_of_tile(grid.x, grid.step, first_x, grid.width); x++) {
            void *column = (char *)revision->columns + (z * grid.width + x) * stride;
            trn_column whole;
            memory_copy_sized(&whole, sizeof whole, column, "trn_column", NULL);
            revise_column(&cursor, grid.x + x * grid.step, grid.z + z * grid.step, &changes,
                          &whole);
            sized_return(column, &whole, sizeof whole);
        }
    }
    return cursor_close(&cursor);
}

// The first row of samples in each row of tiles does the work of them all.
static bool revise_row(void *context, size_t row, struct arena *scratch) {
    struct revision *revision = context;
    trn_grid grid = revision->grid;
    if (row > 0 && within_chunk(grid.z + (int64_t)row * grid.step) >= grid.step) {
        return true;
    }
    for (int x = 0; x < grid.width; x = end_of_tile(grid.x, grid.step, x, grid.width)) {
        trn_error cause;
        if (!revise_tile(revision, x, (int)row, scratch, &cause)) {
            if (!atomic_flag_test_and_set(&revision->has_failed) && revision->error) {
                *revision->error = cause;
            }
            return false;
        }
    }
    return true;
}

static bool apply_edits(trn_world *world, const trn_grid *grid, trn_column *columns,
                        trn_error *error) {
    if (!table_has_edits(world->edits->table)) {
        return true;
    }
    struct revision revision = {world, *grid, columns, ATOMIC_FLAG_INIT, error};
    revision.grid.step = max_int(grid->step, 1);
    return jobs_for(world->generator.jobs, (size_t)grid->depth, revise_row, &revision) ||
           (!atomic_flag_test_and_set(&revision.has_failed) &&
            generator_failure(&world->generator, error));
}

bool trn_world_edited_columns(trn_world *world, const trn_grid *grid, trn_column *columns,
                              trn_error *error) {
    return trn_world_columns(world, grid, columns, error) &&
           apply_edits(world, grid, columns, error);
}

bool trn_world_exact_columns(trn_world *world, const trn_grid *grid, bool ground_only,
                             trn_column *columns, trn_error *error) {
    return columns_read(world, grid, ground_only ? COLUMNS_EXACT_GROUND : COLUMNS_EXACT, columns,
                        error) &&
           apply_edits(world, grid, columns, error);
}
