// Worms: winding tunnels, cut as a chain of overlapping beads along a path.
#include "terrain/underground/cave_kinds.h"
#include "terrain/underground/worms.h"

// A worm tapers toward its end, but stays tall enough to walk through.
static void size_bead(struct bead *bead, float walked, float length, float depth) {
    (void)depth;
    bead->radius = min_float(bead->radius, 1.5f + max_float(length - walked, 0) / 6);
    bead->height = max_float(bead->radius * 0.9f, 1.9f);
}

static bool may_cut(const struct digging *digging, int index) {
    return digging->site->beads[index].count;
}

static bool may_open(const struct site *site, int index) {
    return site->beads[index].count && site->beads[index].high >= site->lowest_top - 1;
}

// The grain over the ring, padded.
static void copy_grain(const struct digging *digging, float *grain) {
    const struct underground *stage = digging->generator->underground;
    int64_t x = digging->site->x, z = digging->site->z;
    for (int row = -1; row <= CHUNK_SIZE; row++) {
        const float *source = &stage->grain[(z + row) & (GRAIN_SIZE - 1)][x & (GRAIN_SIZE - 1)];
        grain[ring_index(-1, row)] = grain_at(stage, x - 1, z + row);
        memcpy(grain + ring_index(0, row), source, CHUNK_SIZE * sizeof *grain);
        grain[ring_index(CHUNK_SIZE, row)] = grain_at(stage, x + CHUNK_SIZE, z + row);
    }
    memset(grain + RING_AREA, 0, PADDING * sizeof *grain);
}

static bool cut(struct digging *digging, int cave_index, uint32_t *masks) {
    struct beads beads = digging->site->beads[cave_index];
    const float half = CHUNK_SIZE / 2.0f;
    float grain[RING_AREA + PADDING];
    bool any = false;
    for (int i = 0; i < beads.count; i++) {
        const struct bead *bead = &beads.items[i];
        if (fabsf(bead->y - (float)digging->y - half) > bead_rise(bead) + half &&
            !digging->generator->skips_nothing) {
            continue;
        }
        if (!pay_for_bead(digging, cave_index, bead)) {
            return false;
        }
        if (!any) {
            copy_grain(digging, grain);
            memset(masks, 0, (RING_AREA + PADDING) * sizeof *masks);
            any = true;
        }
        digging->generator->underground->kernels->cut_bead(bead, grain, digging->y, masks);
    }
    return any;
}

const struct cave_carver worm_carver = {paths_prepare, may_cut, may_open, cut, size_bead};
