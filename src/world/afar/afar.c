#include "world/afar/afar.h"

#include "base/hash.h"
#include "mesh/distant/tile_samples.h"
#include "world/afar/stack.h"

#include <stdlib.h>

// For one tile. Up to level 3 it has no more than UNSEEN_LIMIT stacks, so it takes them all.
enum { STACK_LIMIT = 2048, UNSEEN_LIMIT = 100, BOX_LIMIT = 16384 };

struct finding {
    trn_world *world;
    struct cache *stacks;
    trn_error error;
    struct cache_hold *holds;
    size_t hold_count;
};

// A stack with edits.
struct edited_stack {
    const struct edited_chunk *chunks;
    int count;
    int promise; // of showing from afar
};

static int compare_chunks(const void *left, const void *right) {
    const struct edited_chunk *a = left, *b = right;
    return a->z != b->z ? a->z - b->z : a->x != b->x ? a->x - b->x : b->y - a->y;
}

static int compare_leads(const void *left, const void *right) {
    const struct edited_stack *a = left, *b = right;
    return a->promise != b->promise ? b->promise - a->promise
                                    : compare_chunks(a->chunks, b->chunks);
}

// The samples are only estimates, but a chunk that lies wholly under this is likely to be a mine.
static float lowest_ground_near(const struct tile_samples *samples, int64_t x, int64_t z) {
    int cell_x = clamp_int((int)((x - samples->origin.x) >> samples->level), 0, TILE_CELLS);
    int cell_z = clamp_int((int)((z - samples->origin.z) >> samples->level), 0, TILE_CELLS);
    return tile_samples_skirt_bottom(samples, cell_x, cell_z);
}

// Towers and pits go through several chunks in a row, and a quarry or a town has stacks side by
// side, where a stray block has neither.
static int promise_of(struct edited_stack lead, const struct edited_chunk *first,
                      const struct edited_chunk *end, float lowest_ground) {
    int longest = 0;
    for (int i = 0, run = 0; i < lead.count; i++) {
        bool continues = i > 0 && lead.chunks[i].y == lead.chunks[i - 1].y - 1;
        run =
            (continues ? run : 0) + ((float)((lead.chunks[i].y + 1) * CHUNK_SIZE) > lowest_ground);
        longest = max_int(longest, run);
    }
    const struct edited_chunk *next = lead.chunks + lead.count;
    int neighbours = (lead.chunks > first && lead.chunks[-1].x == lead.chunks->x - 1) +
                     (next < end && next->x == lead.chunks->x + 1);
    return 3 * longest + neighbours;
}

// The most promising come first. The list is left in the scratch.
static bool list_leads(const struct tile_samples *samples, trn_box tiles,
                       struct edited_chunks chunks, struct edited_stack **leads, size_t *count,
                       struct arena *scratch) {
    qsort(chunks.items, chunks.count, sizeof *chunks.items, compare_chunks);
    *leads = ARENA_TAKE(scratch, struct edited_stack, chunks.count);
    const struct edited_chunk *end = chunks.items + chunks.count;
    for (const struct edited_chunk *chunk = chunks.items; *leads && chunk < end;) {
        struct edited_stack lead = {.chunks = chunk};
        for (; chunk < end && chunk->x == lead.chunks->x && chunk->z == lead.chunks->z; chunk++) {
            lead.count++;
        }
        float lowest = lowest_ground_near(samples, (tiles.x + lead.chunks->x) * CHUNK_SIZE,
                                          (tiles.z + lead.chunks->z) * CHUNK_SIZE);
        lead.promise = promise_of(lead, chunks.items, end, lowest);
        (*leads)[(*count)++] = lead;
    }
    if (*leads) {
        qsort(*leads, *count, sizeof **leads, compare_leads);
    }
    return *leads;
}

// The key's y stands for the level and for every edit so far, so an old value is never found again.
static const struct stack_edits *hold_stack(struct finding *finding, int level, trn_box tiles,
                                            struct edited_stack lead, struct arena *scratch) {
    uint64_t version = hash_mix((uint64_t)level);
    for (int i = 0; i < lead.count; i++) {
        version = hash_cell2(version, lead.chunks[i].y, lead.chunks[i].revision);
    }
    trn_position key = {tiles.x + lead.chunks->x, (int64_t)(version >> 1),
                        tiles.z + lead.chunks->z};
    struct stack_request request = {finding->world,     level,   lead.chunks,
                                    (size_t)lead.count, scratch, &finding->error};
    struct cache_hold hold = cache_get(finding->stacks, key, &request, scratch);
    finding->holds[finding->hold_count++] = hold;
    return hold.value;
}

static bool find_edits(void *context, const struct tile_samples *samples, struct tile_edits *edits,
                       struct arena *scratch) {
    struct finding *finding = context;
    int64_t margin = (int64_t)EDIT_MARGIN_CELLS * samples->step;
    int64_t side = (int64_t)TILE_CELLS * samples->step + 2 * margin;
    trn_box tiles = box_chunks(
        (trn_box){samples->origin.x - margin, 0, samples->origin.z - margin, side, 1, side});
    struct edited_chunks chunks;
    if (!table_list_edited(finding->world->edits->table, tiles, &chunks, scratch)) {
        return false;
    }
    if (chunks.count == 0) {
        return true;
    }
    struct edited_stack *leads;
    size_t count = 0, unseen = 0, boxes = 0;
    if (!list_leads(samples, tiles, chunks, &leads, &count, scratch)) {
        return false;
    }
    count = count < STACK_LIMIT ? count : STACK_LIMIT;
    finding->holds = ARENA_TAKE(scratch, struct cache_hold, count);
    edits->stacks = ARENA_TAKE(scratch, struct stack_edits, count);
    if (!finding->holds || !edits->stacks) {
        return false;
    }
    for (size_t i = 0; i < count && unseen < UNSEEN_LIMIT && boxes < BOX_LIMIT; i++) {
        const struct stack_edits *stack =
            hold_stack(finding, samples->level, tiles, leads[i], scratch);
        if (!stack) {
            return false;
        }
        bool is_seen = stack->box_count || stack->patch_count || stack->felled_count;
        edits->stacks[edits->count] = *stack;
        edits->count += is_seen;
        unseen += !is_seen;
        boxes += stack->box_count;
    }
    return true;
}

struct cache *afar_cache_create(const trn_allocator *allocator, size_t bytes) {
    return cache_create(allocator, bytes, stack_edits_make);
}

bool afar_draft(trn_world *world, struct cache *stacks, struct far_palette *palette,
                struct tile_place place, trn_mesh *draft, struct arena *scratch, trn_error *error) {
    struct finding finding = {.world = world, .stacks = stacks};
    bool is_drafted =
        distant_tile_draft(&world->generator, palette, place,
                           (struct edit_finder){find_edits, &finding}, draft, scratch);
    for (size_t i = 0; i < finding.hold_count; i++) {
        cache_release(finding.holds[i]);
    }
    return is_drafted ||
           (finding.error.status != TRN_OK ? pass_on(error, &finding.error)
                                           : generator_failure(&world->generator, error));
}
