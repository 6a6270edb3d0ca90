// More blocks for the sandbox, with each built-in shape.
#ifndef TERRANE_TESTS_BUILDING_SET_H
#define TERRANE_TESTS_BUILDING_SET_H

#include "support/sandbox.h"
#include "support/worlds.h"

static inline trn_world *building_set_create(void) {
    return sandbox_create_with((trn_world_options){.threads = TRN_NO_THREADS},
                               "  slab: {shape: slab}\n"
                               "  stairs: {shape: stairs}\n"
                               "  fence: {shape: fence}\n"
                               "  pane: {shape: pane, class: clear}\n"
                               "  door: {shape: door}\n"
                               "  trapdoor: {shape: trapdoor}\n"
                               "  torch: {shape: torch, glow: 1}\n"
                               "  log: {shape: log}\n");
}

static inline void building_put(trn_world *world, int64_t x, int64_t y, int64_t z,
                                const char *name) {
    sandbox_set(world, x, y, z, test_block(world, name));
}

#define expect_block(world, x, y, z, wanted)                                                       \
    assert_string_equal(trn_world_block_info(world, sandbox_get(world, x, y, z))->name,            \
                        trn_world_block_info(world, test_block(world, wanted))->name)

#endif
