// Ticking liquids in tests. Each call fails the test if it cannot be done.
#ifndef TERRANE_TESTS_LIQUIDS_H
#define TERRANE_TESTS_LIQUIDS_H

#include "support/worlds.h"

// For sandbox_create_with.
#define SANDBOX_LIQUIDS                                                                            \
    "  lava: {class: liquid, glow: 1}\n"                                                           \
    "  oil: {class: liquid, reach: 5, pace: 2}\n"

static inline trn_flow_report test_tick(trn_world *world, uint32_t work_limit) {
    trn_flow_report report = {.size = sizeof report};
    trn_error error;
    expect(trn_world_flow(world, work_limit, &report, &error), "%s", error.message);
    return report;
}

// Ticks until all is at rest, and returns how many changes that made.
static inline uint64_t test_settle(trn_world *world) {
    uint64_t changes = 0;
    for (int tick = 0; tick < 5000; tick++) {
        trn_flow_report report = test_tick(world, 0);
        changes += report.changed_blocks;
        if (report.pending_chunks == 0) {
            return changes;
        }
    }
    expect(false, "the liquids never came to rest");
    return changes;
}

// How many blocks of a box are liquid: the running ones, or else the still ones.
static inline int test_count_liquid(trn_world *world, trn_box box, bool is_running) {
    trn_block *blocks = test_read(world, box);
    int count = 0;
    for (int64_t i = 0; i < box.width * box.height * box.depth; i++) {
        const trn_block_info *info = trn_world_block_info(world, blocks[i]);
        count += info->block_class == TRN_CLASS_LIQUID && (info->level > 0) == is_running;
    }
    free(blocks);
    return count;
}

#endif
