// A watershed while it is being solved. watershed.c erodes it, lakes.c floods parts of it, and
// courses.c turns its chains of nodes into curves.
#ifndef TERRANE_WATER_DRAINAGE_H
#define TERRANE_WATER_DRAINAGE_H

#include "water/erosion.h"
#include "water/watershed.h"

// The land that a node stands for: what it has beyond its part in erosion.
struct parcel {
    bool is_member, is_sea;
    bool is_rim; // next to a node of another watershed
    float land;  // the uneroded height
    float rain, evaporation;
    float gain;      // the discharge that it adds; negative where a river loses water
    float discharge; // in cubic metres a second
    int32_t lake;    // the node by which its lake drains, or NO_NODE
};

struct drainage {
    const struct basins *basins;
    struct plot plot;
    struct erosion erosion;
    struct parcel *parcels;
};

static inline uint64_t drainage_hash(const struct drainage *drainage, enum chance chance,
                                     int node) {
    struct plot plot = drainage->plot;
    return node_hash(basins_salt(drainage->basins, chance), plot.x + node % plot.width,
                     plot.z + node / plot.width);
}

// The radius of the valley's floor at a node.
float drainage_floor_radius(const struct drainage *drainage, int index);

// Chooses the lakes and levels them.
void lakes_flood(struct drainage *drainage);

// Writes the watershed's points and runs into `storage`. False when out of memory.
bool courses_trace(const struct drainage *drainage, struct watershed *watershed,
                   struct arena *storage, struct arena *scratch);

#endif
