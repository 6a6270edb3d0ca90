// What Minecraft 1.20.4 calls the recipe's blocks and biomes, and where it lets plants stand.
#ifndef TERRANE_IO_EXPORT_MINECRAFT_H
#define TERRANE_IO_EXPORT_MINECRAFT_H

#include "io/export/exporter.h"

enum { BLOCK_STATE_LIMIT = 255, MINECRAFT_BIOME_LIMIT = 128 };

struct minecraft_block {
    const char *state; // such as "minecraft:oak_log[axis=x]"
    const char *id;    // such as "oak_log", or "mod:thing" for one that is not Minecraft's own
    trn_block first;   // the first block with the same state
    // For a plant that needs support, the step in y to what supports it. Otherwise 0.
    int support_step;
    const struct plant_rule *rule;
    bool joins;   // its state depends on its neighbours
    bool is_used; // the exporter sets this
};

struct minecraft_names {
    int count; // the recipe's blocks, and then a dead bush
    struct minecraft_block *blocks;
    int *named_biomes; // by the recipe's biome: Minecraft's, or -1 if the name does not tell
    int64_t withered_count, dropped_count;
};

// Refuses a name that could not be a block's. A block that has none borrows that of the one nearest
// in colour within its class. NULL on failure.
struct minecraft_names *minecraft_names_create(struct export *export);

// What to write for a plant with a `support_step`. Minecraft breaks one on the wrong support at the
// first touch, so that becomes a dead bush if one would stand there, or else its air or water.
trn_block minecraft_plant_on(const trn_world *world, struct minecraft_names *names, trn_block plant,
                             trn_block support);

// Below MINECRAFT_BIOME_LIMIT.
int minecraft_biome_at(const struct minecraft_names *names, const trn_column *column);
// Without "minecraft:".
const char *minecraft_biome_name(int biome);

// For an exporter's `conclude`, where its plan is its names: tells of borrowed names and of plants
// that were changed.
void minecraft_names_report(struct export *export);

#endif
