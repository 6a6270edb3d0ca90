#include "mesh/panels.h"

#include "base/coordinates.h"
#include "recipe/block_shape.h"

#include <assert.h>

struct panel_job {
    const struct block *kinds;
    const trn_block *blocks;
    struct surroundings around;
    bool has_occlusion;
    trn_panel *panels;
    size_t count, capacity;
    struct arena *scratch;
};

// A block with the 26 around it, indexed [y][z][x].
struct block_cluster {
    trn_block blocks[3][3][3];
};

static trn_block cluster_at(const struct block_cluster *cluster, const int step[3]) {
    return cluster->blocks[1 + step[1]][1 + step[2]][1 + step[0]];
}

static void gather(const struct panel_job *job, int index, struct block_cluster *cluster) {
    for (int i = 0; i < 27; i++) {
        int x = index % CHUNK_SIZE + i % 3 - 1, y = index / CHUNK_AREA + i / 9 - 1;
        int z = index / CHUNK_SIZE % CHUNK_SIZE + i / 3 % 3 - 1;
        cluster->blocks[i / 9][i / 3 % 3][i % 3] =
            (unsigned)(x | y | z) < CHUNK_SIZE ? job->blocks[chunk_index(x, y, z)]
                                               : job->around.read(job->around.context, x, y, z);
    }
}

// Joins the middle block to its neighbours, and gives them the arms that reach back to it.
static void join(const struct block *kinds, struct block_cluster *cluster) {
    trn_block *middle = &cluster->blocks[1][1][1], beside[ARM_COUNT];
    for (int side = 0; side < ARM_COUNT; side++) {
        trn_block *other =
            &cluster->blocks[1][1 + arm_sides[side].step_z][1 + arm_sides[side].step_x];
        beside[side] = *other;
        if (kinds[*other].info.joins && block_takes_arm(&kinds[*middle], arm_sides[side].face)) {
            *other = kinds[*other].shape->with_arm[(side + 2) % ARM_COUNT];
        }
    }
    *middle = block_joined(kinds, *middle, beside);
}

static bool is_on_side(const trn_panel *panel) {
    return panel->box.low[panel->face / 2] == (panel->face & 1 ? SHAPE_STEPS : 0);
}

// As between cubes, a solid neighbour hides any face, and a clear one those of clear blocks.
static bool is_hidden(const trn_panel *panel, const struct block *own, const struct block *next) {
    if (next->info.block_class != TRN_CLASS_SOLID &&
        next->info.block_class != own->info.block_class) {
        return false;
    }
    int u = face_u_axis(panel->face), v = face_v_axis(panel->face);
    unsigned run = (1u << panel->box.high[u]) - (1u << panel->box.low[u]);
    for (int row = panel->box.low[v]; next->shape && row < panel->box.high[v]; row++) {
        if (run & ~next->shape->covers[panel->face ^ 1][row]) {
            return false;
        }
    }
    return true;
}

// Counts the cubes at a corner of the layer that a face looks into, as the mesher of cubes does.
static int occlusion_at(const struct block *kinds, const struct block_cluster *cluster, int face,
                        int layer, int corner) {
    bool is_cube[4];
    for (int i = 0; i < 4; i++) {
        int step[3];
        step[face / 2] = layer;
        step[face_u_axis(face)] = i & 1 ? (corner & 1 ? 1 : -1) : 0;
        step[face_v_axis(face)] = i & 2 ? (corner & 2 ? 1 : -1) : 0;
        is_cube[i] = kinds[cluster_at(cluster, step)].info.is_cube;
    }
    bool is_closed = (is_cube[0] && is_cube[3]) || (is_cube[1] && is_cube[2]);
    return is_closed ? 3 : is_cube[0] + is_cube[1] + is_cube[2] + is_cube[3];
}

// Blends between the corners of the block's whole face.
static uint8_t occlusion_of(const struct block *kinds, const struct block_cluster *cluster,
                            const trn_panel *panel, int layer) {
    enum { AREA = SHAPE_STEPS * SHAPE_STEPS };
    int whole[4], bits = 0;
    for (int corner = 0; corner < 4; corner++) {
        whole[corner] = occlusion_at(kinds, cluster, panel->face, layer, corner);
    }
    for (int corner = 0; corner < 4; corner++) {
        int u = (corner & 1 ? panel->box.high : panel->box.low)[face_u_axis(panel->face)];
        int v = (corner & 2 ? panel->box.high : panel->box.low)[face_v_axis(panel->face)];
        int sum = (whole[0] * (SHAPE_STEPS - u) + whole[1] * u) * (SHAPE_STEPS - v) +
                  (whole[2] * (SHAPE_STEPS - u) + whole[3] * u) * v;
        bits |= (sum + AREA / 2) / AREA << 2 * corner;
    }
    return (uint8_t)bits;
}

static bool add_block(struct panel_job *job, int index) {
    struct block_cluster cluster;
    gather(job, index, &cluster);
    join(job->kinds, &cluster);
    const struct block *own = &job->kinds[cluster.blocks[1][1][1]];
    assert(own->shape);
    job->panels =
        arena_reserve(job->scratch, job->panels, &job->capacity,
                      job->count + (size_t)own->shape->panel_count + 1, sizeof *job->panels);
    for (int i = 0; job->panels && i < own->shape->panel_count; i++) {
        trn_panel panel = own->shape->panels[i];
        int step[3] = {0};
        int layer = step[panel.face / 2] = !is_on_side(&panel) ? 0 : panel.face & 1 ? 1 : -1;
        if (layer && is_hidden(&panel, own, &job->kinds[cluster_at(&cluster, step)])) {
            continue;
        }
        panel.x = (uint8_t)(index % CHUNK_SIZE);
        panel.y = (uint8_t)(index / CHUNK_AREA);
        panel.z = (uint8_t)(index / CHUNK_SIZE % CHUNK_SIZE);
        panel.occlusion =
            job->has_occlusion ? occlusion_of(job->kinds, &cluster, &panel, layer) : 0;
        job->panels[job->count++] = panel;
    }
    return job->panels;
}

// A log on its side hides its neighbours' faces like any cube, so it goes through their mesher too.
static void remove_quads_of_shapes(const struct block *kinds, trn_mesh *draft) {
    trn_quad *quads = (trn_quad *)draft->quads;
    uint32_t kept = 0;
    for (int i = 0; i < TRN_PASS_COUNT * TRN_FACE_COUNT; i++) {
        trn_span *span = &draft->quad_spans[i / TRN_FACE_COUNT][i % TRN_FACE_COUNT];
        uint32_t first = kept;
        for (uint32_t at = span->first; at < span->first + span->count; at++) {
            quads[kept] = quads[at];
            kept += !kinds[quad_rectangle(quads[at]).block].shape;
        }
        *span = (trn_span){first, kept - first};
    }
    draft->quad_count = kept;
}

bool panels_add(const struct block *kinds, const trn_block *blocks, struct surroundings around,
                bool has_occlusion, trn_mesh *draft, struct arena *scratch) {
    struct panel_job job = {kinds, blocks, around, has_occlusion, .scratch = scratch};
    for (int pass = 0; pass < TRN_PASS_LIQUID; pass++) {
        trn_block_class wanted = pass == TRN_PASS_OPAQUE ? TRN_CLASS_SOLID : TRN_CLASS_CLEAR;
        size_t first = job.count;
        for (int index = 0; index < CHUNK_VOLUME; index++) {
            const struct block *kind = &kinds[blocks[index]];
            if (kind->shape && kind->info.block_class == wanted && !add_block(&job, index)) {
                return false;
            }
        }
        draft->panel_spans[pass] = (trn_span){(uint32_t)first, (uint32_t)(job.count - first)};
    }
    draft->panel_spans[TRN_PASS_LIQUID] = (trn_span){(uint32_t)job.count, 0};
    draft->panels = job.panels;
    draft->panel_count = (uint32_t)job.count;
    remove_quads_of_shapes(kinds, draft);
    return true;
}
