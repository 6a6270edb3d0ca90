// Prints a digest of some blocks of every preset. Every compiler and processor must print the same.
#include "support/worlds.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t digest_around(trn_world *world, int64_t x, int64_t z) {
    trn_column column = test_column(world, x, z);
    return test_digest(world, (trn_box){x - 70, column.y - 150, z - 70, 140, 220, 140});
}

int main(void) {
    const trn_preset *preset;
    for (size_t i = 0; (preset = trn_preset_at(i)); i++) {
        trn_world *world = test_world(preset->name, 11);
        trn_position spawn;
        expect(trn_world_spawn(world, &spawn, NULL), "no spawn");
        printf("%s: spawn %" PRId64 ",%" PRId64 ",%" PRId64, preset->name, spawn.x, spawn.y,
               spawn.z);
        printf(" near %016" PRIx64, digest_around(world, spawn.x, spawn.z));
        printf(" far %016" PRIx64 "\n", digest_around(world, INT64_C(1000000000000), -77777777));
        trn_world_destroy(world);
    }
    return 0;
}
