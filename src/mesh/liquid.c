#include "mesh/liquid.h"

#include "base/coordinates.h"

#include <assert.h>
#include <string.h>

// In blocks a second, for a liquid that moves at every tick.
static const float SURFACE_SPEED = 2;

struct liquid_job {
    const struct block *kinds;
    const trn_block *blocks;
    struct surroundings around;
};

// The surface of one running block, and which of its faces show.
struct running_block {
    int at[3];
    trn_block block;
    uint8_t faces;
    uint8_t sags[2][2]; // of its top corners, [z][x], in steps
    uint32_t look;
};

static const trn_block_info *info_at(const struct liquid_job *job, int x, int y, int z) {
    return &job->kinds[(unsigned)(x | y | z) < CHUNK_SIZE
                           ? job->blocks[chunk_index(x, y, z)]
                           : job->around.read(job->around.context, x, y, z)]
                .info;
}

// The four blocks around a corner all work it out alike, from the mean of their heights. An open
// block among them counts for none, so the edge of a puddle thins out.
static uint8_t sag_of_corner(const struct liquid_job *job, int x, int y, int z) {
    int sum = 0, count = 0;
    for (int i = 0; i < 4; i++) {
        const trn_block_info *info = info_at(job, x - i % 2, y, z - i / 2);
        if (info->liquid == AIR) {
            count += !info->collides;
            continue;
        }
        int height = liquid_height(info);
        if (height == TRN_SHAPE_STEPS || info_at(job, x - i % 2, y + 1, z - i / 2)->liquid != AIR) {
            return 0;
        }
        sum += 4 * height;
        count += 4;
    }
    assert(sum > 0);
    return (uint8_t)(TRN_SHAPE_STEPS - max_int((sum + count / 2) / count, 1));
}

// The surface moves down its slope.
static uint32_t look_of(const struct block *kind, const struct running_block *running) {
    const uint8_t(*sags)[2] = running->sags;
    float x = (float)(sags[0][1] + sags[1][1] - sags[0][0] - sags[1][0]);
    float z = (float)(sags[1][0] + sags[1][1] - sags[0][0] - sags[0][1]);
    float steps = max_float(FLOW_STEPS_A_BLOCK * SURFACE_SPEED / (float)kind->pace, 1);
    float scale = steps / max_float(sqrtf(x * x + z * z), 1);
    return water_look_pack(
        (struct water_look){1, floor_to_int(x * scale + 0.5f), floor_to_int(z * scale + 0.5f)});
}

static struct running_block measure(const struct liquid_job *job, int index) {
    const int x = index % CHUNK_SIZE, y = index / CHUNK_AREA, z = index / CHUNK_SIZE % CHUNK_SIZE;
    struct running_block running = {{x, y, z}, job->blocks[index]};
    bool is_sagging = false;
    for (int i = 0; i < 4; i++) {
        running.sags[i / 2][i % 2] = sag_of_corner(job, x + i % 2, y, z + i / 2);
        is_sagging |= running.sags[i / 2][i % 2] > 0;
    }
    for (int face = 0; face < TRN_FACE_COUNT; face++) {
        int at[3] = {x, y, z};
        at[face / 2] += face & 1 ? 1 : -1;
        const trn_block_info *next = info_at(job, at[0], at[1], at[2]);
        bool is_covered = next->is_cube && next->block_class == TRN_CLASS_SOLID &&
                          !(face == TRN_FACE_POSITIVE_Y && is_sagging);
        running.faces |= (uint8_t)((next->liquid == AIR && !is_covered) << face);
    }
    running.look = look_of(&job->kinds[running.block], &running);
    return running;
}

static void write_face(const struct running_block *running, int face, trn_quad *quad,
                       uint16_t *sags) {
    const int *own = running->at;
    struct face_rectangle rectangle = {{own[0], own[1], own[2]}, 1, 1, face, running->block};
    *quad = quad_make(rectangle, 0);
    quad->high |= running->look << QUAD_WATER;
    *sags = 0;
    for (int corner = 0; corner < 4; corner++) {
        int at[3];
        rectangle_corner(&rectangle, corner, at);
        int sag = at[1] > own[1] ? running->sags[at[2] - own[2]][at[0] - own[0]] : 0;
        *sags |= (uint16_t)(sag << 4 * corner);
    }
}

bool liquid_add_running(const struct block *kinds, const trn_block *blocks,
                        struct surroundings around, trn_mesh *draft, struct arena *scratch) {
    const struct liquid_job job = {kinds, blocks, around};
    size_t count = 0;
    for (int index = 0; index < CHUNK_VOLUME; index++) {
        count += kinds[blocks[index]].info.level > 0;
    }
    const uint32_t first = draft->quad_spans[TRN_PASS_LIQUID][0].first;
    const size_t room = draft->quad_count + TRN_FACE_COUNT * count;
    struct running_block *running = ARENA_TAKE(scratch, struct running_block, count);
    trn_quad *quads = ARENA_TAKE(scratch, trn_quad, room);
    uint16_t *sags = ARENA_NEW(scratch, uint16_t, room - first);
    if (!running || !quads || !sags) {
        return false;
    }
    for (int index = 0, done = 0; index < CHUNK_VOLUME; index++) {
        if (kinds[blocks[index]].info.level > 0) {
            running[done++] = measure(&job, index);
        }
    }

    memcpy(quads, draft->quads, first * sizeof *quads);
    uint32_t end = first;
    for (int face = 0; face < TRN_FACE_COUNT; face++) {
        trn_span *span = &draft->quad_spans[TRN_PASS_LIQUID][face];
        const uint32_t start = end;
        for (uint32_t i = span->first; i < span->first + span->count; i++) {
            if (kinds[quad_rectangle(draft->quads[i]).block].info.level == 0) {
                quads[end++] = draft->quads[i];
            }
        }
        for (size_t i = 0; i < count; i++) {
            if (running[i].faces >> face & 1) {
                write_face(&running[i], face, &quads[end], &sags[end - first]);
                end++;
            }
        }
        *span = (trn_span){start, end - start};
    }
    draft->quads = quads;
    draft->quad_count = end;
    draft->liquid_sags = sags;
    return true;
}
