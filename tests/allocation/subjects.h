// The worlds that trials work on. A trial's context is one of these.
#ifndef TERRANE_TESTS_ALLOCATION_SUBJECTS_H
#define TERRANE_TESTS_ALLOCATION_SUBJECTS_H

#include "allocation/failures.h"
#include "support/every_stage.h"
#include "support/sandbox.h"
#include "support/worlds.h"

struct subject {
    trn_world_options options;
    trn_box box; // holds the ground at the origin
};

static inline struct subject plain_subject(void) {
    return (struct subject){
        {.size = sizeof(trn_world_options), .recipe = &sandbox_recipe, .threads = TRN_NO_THREADS},
        {0, -4, 0, 4, 4, 4}};
}

// A watershed takes most of the time, and only generation sees the difference.
static inline struct subject rich_subject(enum every_stage_water water) {
    struct subject subject = {every_stage_options(water), EVERY_STAGE_BOX};
    subject.options.threads = TRN_NO_THREADS;
    return subject;
}

static inline trn_box subject_box(const struct trial *trial) {
    return ((const struct subject *)trial->context)->box;
}

static inline trn_world_options subject_options(const struct trial *trial) {
    trn_world_options options = ((const struct subject *)trial->context)->options;
    options.allocator = trial->allocator;
    return options;
}

// No request fails here.
static inline trn_world *subject_create(struct trial *trial) {
    trn_world_options options = subject_options(trial);
    trn_world *world = trn_world_create(&options, &trial->error);
    expect(world, "%s", trial->error.message);
    return world;
}

static inline void note_blocks(struct trial *trial, trn_world *world, trn_box box) {
    size_t bytes = sizeof(trn_block) * (size_t)(box.width * box.height * box.depth);
    trn_block *blocks = malloc(bytes);
    SURVIVE(trial, trn_world_read(world, &box, blocks, &trial->error));
    trial_note(trial, blocks, bytes);
    free(blocks);
}

#define NOTE(trial, value) trial_note(trial, &(value), sizeof(value))

#endif
