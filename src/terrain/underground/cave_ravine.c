// Ravines: clefts that are cut down from the surface along a path.
#include "terrain/underground/cave_kinds.h"
#include "terrain/underground/worms.h"

// A ravine is widest and deepest half way along.
static void size_bead(struct bead *bead, float walked, float length, float depth) {
    float middle = max_float(sin_turns(walked / length / 2), 0);
    bead->radius = max_float(bead->radius * sqrtf(middle), 1.5f);
    bead->height = depth * max_float(middle, 0.05f);
}

static bool may_open(const struct site *site, int index) {
    return site->beads[index].count;
}

static bool may_cut(const struct digging *digging, int index) {
    int deepest = (int)digging->generator->underground->recipe->caves[index].wandering.depth.high;
    return digging->site->beads[index].count &&
           digging->y + CHUNK_SIZE >= digging->site->lowest_top - deepest;
}

// A ravine narrows toward its floor, and harder layers jut out of its walls as ledges. `across` is
// 0 on its middle line and 1 at its edge.
static uint32_t ravine_column(const float *ledges, float across, float depth, int top) {
    uint32_t mask = 0;
    for (int y = max_int(top - (int)depth, 0); y < min_int(top, CHUNK_SIZE); y++) {
        float down = (float)(top - y) / depth, squared = down * down;
        float width = (1 - squared * squared * squared) * (1 - 0.4f * down);
        mask |= (uint32_t)(across < width * (top - y > 3 ? ledges[y] : 1)) << y;
    }
    return mask;
}

static bool cut(struct digging *digging, int cave_index, uint32_t *masks) {
    struct beads beads = digging->site->beads[cave_index];
    const struct underground *stage = digging->generator->underground;
    const struct site *site = digging->site;
    float across[RING_AREA], depths[RING_AREA], ledges[CHUNK_SIZE];
    for (int i = 0; i < RING_AREA; i++) {
        across[i] = 1;
        depths[i] = 0;
    }
    for (int i = 0; i < beads.count; i++) {
        const struct bead *bead = &beads.items[i];
        if (!pay_for_bead(digging, cave_index, bead)) {
            return false;
        }
        struct footprint area = bead_footprint(bead);
        for (int z = area.from_z; z <= area.to_z; z++) {
            for (int x = area.from_x; x <= area.to_x; x++) {
                float grain = grain_at(stage, site->x + x, site->z + z);
                float along_x = (float)x - bead->x, along_z = (float)z - bead->z;
                float share = sqrtf(along_x * along_x + along_z * along_z) /
                              (bead->radius * (1 + BEAD_ROUGHNESS * grain));
                if (share < across[ring_index(x, z)]) {
                    across[ring_index(x, z)] = share;
                    depths[ring_index(x, z)] = bead->height;
                }
            }
        }
    }
    for (int y = 0; y < CHUNK_SIZE; y++) {
        int64_t layer = floor_divide(digging->y + y, 3);
        ledges[y] = 0.7f + 0.4f * hash_unit(hash_combine(stage->salt, (uint64_t)layer));
    }
    for (int i = 0; i < RING_AREA; i++) {
        masks[i] = ravine_column(ledges, across[i], depths[i], site->top[i] - digging->y);
    }
    return true;
}

const struct cave_carver ravine_carver = {paths_prepare, may_cut,   may_open,
                                          cut,           size_bead, .hangs_from_surface = true};
