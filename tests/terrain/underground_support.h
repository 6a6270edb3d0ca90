// A box of blocks that the underground's tests can look around in.
#ifndef TERRANE_TESTS_UNDERGROUND_SUPPORT_H
#define TERRANE_TESTS_UNDERGROUND_SUPPORT_H

#include "support/worlds.h"

// The start of a recipe whose ground is flat stone below y = 0, with no sea.
#define FLAT_RECIPE                                                                                \
    "terrane: 1\nfields: {height: 0}\nbiomes: {land: {ground: stone}}\n"                           \
    "blocks: {stone: {}, red: {}, green: {}, blue: {}, water: {class: liquid},\n"                  \
    "         fern: {class: plant}, vine: {class: plant}}\n"

struct sample {
    trn_world *world;
    trn_box box;
    trn_block *blocks;
    int count;
};

// A block of a sample, counted from the box's corner.
struct spot {
    int x, y, z;
};

static const struct spot FACES[6] = {{0, -1, 0}, {1, 0, 0},  {-1, 0, 0},
                                     {0, 0, 1},  {0, 0, -1}, {0, 1, 0}};

// The sample owns the world.
static inline struct sample sample_of(trn_world *world, trn_box box) {
    return (struct sample){world, box, test_read(world, box),
                           (int)(box.width * box.height * box.depth)};
}

static inline void sample_free(struct sample *sample) {
    free(sample->blocks);
    trn_world_destroy(sample->world);
}

static inline struct spot spot_of(const struct sample *sample, int index) {
    int width = (int)sample->box.width, depth = (int)sample->box.depth;
    return (struct spot){index % width, index / width / depth, index / width % depth};
}

// The index of the block one step from another, or -1 outside the box.
static inline int step_from(const struct sample *sample, struct spot spot, struct spot step) {
    int x = spot.x + step.x, y = spot.y + step.y, z = spot.z + step.z;
    trn_box box = sample->box;
    bool inside = x >= 0 && x < box.width && y >= 0 && y < box.height && z >= 0 && z < box.depth;
    return inside ? (int)((y * box.depth + z) * box.width + x) : -1;
}

static inline bool is_on_edge(const struct sample *sample, struct spot spot) {
    return step_from(sample, spot, (struct spot){1, 1, 1}) < 0 ||
           step_from(sample, spot, (struct spot){-1, -1, -1}) < 0;
}

static inline trn_block_class class_at(const struct sample *sample, int index) {
    return trn_world_block_info(sample->world, sample->blocks[index])->block_class;
}

static inline int count_of(const struct sample *sample, const char *name) {
    trn_block block = test_block(sample->world, name);
    int count = 0;
    for (int i = 0; i < sample->count; i++) {
        count += sample->blocks[i] == block;
    }
    return count;
}

// Some blocks that are joined by their faces.
struct piece {
    int count;
    bool touches_edge;
};

// Takes the piece that holds `start` out of `members`. `queue` has room for every block.
static inline struct piece take_piece(const struct sample *sample, bool *members, int start,
                                      int *queue) {
    struct piece piece = {.count = 1};
    members[queue[0] = start] = false;
    for (int next = 0; next < piece.count; next++) {
        struct spot spot = spot_of(sample, queue[next]);
        for (int face = 0; face < 6; face++) {
            int index = step_from(sample, spot, FACES[face]);
            piece.touches_edge |= index < 0;
            if (index >= 0 && members[index]) {
                members[queue[piece.count++] = index] = false;
            }
        }
    }
    return piece;
}

// Lists the pieces of air, or of all that is not air, that lie wholly inside the box. Returns how
// many there are, which may be more than `limit`.
static inline int inner_pieces(const struct sample *sample, bool of_air, int *sizes, int limit) {
    bool *members = calloc((size_t)sample->count, sizeof *members);
    int *queue = calloc((size_t)sample->count, sizeof *queue), found = 0;
    expect(members && queue, "out of memory");
    for (int i = 0; i < sample->count; i++) {
        members[i] = (sample->blocks[i] == 0) == of_air;
    }
    for (int i = 0; i < sample->count; i++) {
        struct piece piece = members[i] ? take_piece(sample, members, i, queue) : (struct piece){0};
        if (piece.count && !piece.touches_edge && found++ < limit) {
            sizes[found - 1] = piece.count;
        }
    }
    free(members);
    free(queue);
    return found;
}

#endif
