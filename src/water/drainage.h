// A watershed while it is being solved. watershed.c erodes it, lakes.c floods parts of it, and
// courses.c turns its chains of nodes into curves.
#ifndef TERRANE_WATER_DRAINAGE_H
#define TERRANE_WATER_DRAINAGE_H

#include "water/basins.h"
#include "water/course.h"
#include "water/erosion.h"

// The sides of a wider valley would reach beyond what a square of relief can see.
enum { WIDEST_FLOOR = 220 };

// The patch of land around one node of the lattice: its weather and its water. The node's height
// and where it drains to are in its erosion_node.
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
static inline float drainage_floor_radius(const struct drainage *drainage, int index) {
    const struct erosion_node *node = &drainage->erosion.nodes[index];
    if (node->receiver == NO_NODE) {
        return 0;
    }
    float slope = (node->height - drainage->erosion.nodes[node->receiver].height) / node->length;
    float radius = 45 * sqrtf(node->area) * drainage->basins->recipe->watersheds.valley_width;
    return min_float(radius, WIDEST_FLOOR) * min_float(node->strength, 1) /
           (1 + 80 * slope * slope);
}

// Chooses the lakes and levels them.
void lakes_flood(struct drainage *drainage);

// Writes the courses' points and runs into `storage`. False when out of memory.
bool courses_trace(const struct drainage *drainage, struct courses *courses, struct arena *storage,
                   struct arena *scratch);

#endif
