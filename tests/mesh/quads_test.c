// The mesher against a reference that looks at one face at a time.
#include "support/testing.h"

#include "base/hash.h"
#include "mesh/chunk_mesh.h"

// The last two lie beyond the ids that the mesher settles at a glance.
enum { STONE = 1, SOIL, LEAVES, GLASS, WATER, GRASS, KELP, MARBLE = 127, BRICK = 300, BLOCK_COUNT };
enum { SIDE = 3 * CHUNK_SIZE };

struct fixture {
    struct block blocks[BLOCK_COUNT];
    trn_block world[SIDE][SIDE][SIDE]; // [y][z][x], with the chunk to mesh in the middle
    trn_block chunk[CHUNK_VOLUME];
    struct rim rims[NEIGHBOURHOOD];
    struct masks masks;
    struct column_shading shading;
    struct arena scratch;
};

static int set_up(void **state) {
    struct fixture *fixture = *state = calloc(1, sizeof *fixture);
    for (int block = 1; block < BLOCK_COUNT; block++) {
        fixture->blocks[block].info.block_class = TRN_CLASS_SOLID;
    }
    fixture->blocks[LEAVES].info.block_class = fixture->blocks[GLASS].info.block_class =
        TRN_CLASS_CLEAR;
    fixture->blocks[WATER].info =
        (trn_block_info){.block_class = TRN_CLASS_LIQUID, .liquid = WATER};
    fixture->blocks[GRASS].info.block_class = TRN_CLASS_PLANT;
    fixture->blocks[KELP].info = (trn_block_info){.block_class = TRN_CLASS_PLANT, .liquid = WATER};
    for (int block = 1; block < BLOCK_COUNT; block++) {
        trn_block_info *info = &fixture->blocks[block].info;
        info->is_cube = info->block_class <= TRN_CLASS_CLEAR;
    }
    memset(fixture->shading.water_joins_x, 0xff, sizeof fixture->shading.water_joins_x);
    memset(fixture->shading.water_joins_z, 0xff, sizeof fixture->shading.water_joins_z);
    fixture->scratch = arena_make(&memory_default, 1 << 20);
    return 0;
}

static int tear_down(void **state) {
    arena_destroy(&((struct fixture *)*state)->scratch);
    free(*state);
    return 0;
}

typedef trn_block painter(uint64_t seed, int x, int y, int z);

static void paint(struct fixture *fixture, painter *block_at, uint64_t seed) {
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / (SIDE * SIDE), z = i / SIDE % SIDE;
        fixture->world[y][z][x] = block_at(seed, x - CHUNK_SIZE, y - CHUNK_SIZE, z - CHUNK_SIZE);
    }
}

static void cut_chunk(struct fixture *fixture, int i) {
    for (int row = 0; row < CHUNK_AREA; row++) {
        int y = i / 9 * CHUNK_SIZE + row / CHUNK_SIZE,
            z = i / 3 % 3 * CHUNK_SIZE + row % CHUNK_SIZE;
        memcpy(fixture->chunk + row * CHUNK_SIZE, &fixture->world[y][z][i % 3 * CHUNK_SIZE],
               CHUNK_SIZE * sizeof(trn_block));
    }
}

static trn_mesh mesh_middle(struct fixture *fixture, enum simd_set simd, bool has_occlusion) {
    struct mesher mesher;
    mesher_init(&mesher, fixture->blocks, BLOCK_COUNT, simd);
    struct chunk_scene scene = {
        .blocks = fixture->chunk, .shading = &fixture->shading, .has_occlusion = has_occlusion};
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        cut_chunk(fixture, i);
        mesher.sort(&mesher.kinds, fixture->chunk, &fixture->masks);
        mesher.cut_rim(&fixture->masks, &fixture->rims[i]);
        scene.rims[i] = &fixture->rims[i];
    }
    cut_chunk(fixture, NEIGHBOURHOOD_MIDDLE);
    arena_rewind(&fixture->scratch, (struct arena_mark){0});
    trn_mesh mesh;
    expect(chunk_mesh_draft(&mesher, &scene, &mesh, &fixture->scratch), "out of memory");
    return mesh;
}

static trn_block block_in(const struct fixture *fixture, const int at[3]) {
    return fixture->world[at[1] + CHUNK_SIZE][at[2] + CHUNK_SIZE][at[0] + CHUNK_SIZE];
}

static int pass_of(trn_block block) {
    if (block == AIR || block == GRASS) {
        return -1;
    }
    return block == WATER || block == KELP     ? TRN_PASS_LIQUID
           : block == LEAVES || block == GLASS ? TRN_PASS_CUTOUT
                                               : TRN_PASS_OPAQUE;
}

static const int u_axes[3] = {2, 0, 0}, v_axes[3] = {1, 2, 1};

static int pass_in_front(const struct fixture *fixture, const int at[3], int face, int u, int v) {
    int front[3] = {at[0], at[1], at[2]};
    front[face / 2] += face % 2 ? 1 : -1;
    front[u_axes[face / 2]] += u;
    front[v_axes[face / 2]] += v;
    return pass_of(block_in(fixture, front));
}

static bool is_shown(const struct fixture *fixture, const int at[3], int face) {
    int own = pass_of(block_in(fixture, at)), front = pass_in_front(fixture, at, face, 0, 0);
    return own >= 0 && front != TRN_PASS_OPAQUE && front != own;
}

static int expected_occlusion(const struct fixture *fixture, const int at[3], int face,
                              int corner) {
    bool fills[4];
    for (int i = 0; i < 4; i++) {
        int pass = pass_in_front(fixture, at, face, i % 2 * (corner % 2 ? 1 : -1),
                                 i / 2 * (corner / 2 ? 1 : -1));
        fills[i] = pass == TRN_PASS_OPAQUE || pass == TRN_PASS_CUTOUT;
    }
    bool is_closed = (fills[0] && fills[3]) || (fills[1] && fills[2]);
    return is_closed ? 3 : fills[0] + fills[1] + fills[2] + fills[3];
}

// Reads the fields as the public header describes them, and marks the faces that the quad covers.
static void check_quad(const struct fixture *fixture, trn_quad quad, int pass, int face,
                       bool has_occlusion, uint8_t *covered) {
    int width = (int)(quad.low >> 15 & 31) + 1, height = (int)(quad.high & 31) + 1;
    assert_int_equal(quad.high >> 5 & 7, face);
    for (int i = 0; i < width * height; i++) {
        int at[3] = {(int)(quad.low & 31), (int)(quad.low >> 5 & 31), (int)(quad.low >> 10 & 31)};
        at[u_axes[face / 2]] += i % width;
        at[v_axes[face / 2]] += i / width;
        expect(at[0] < CHUNK_SIZE && at[1] < CHUNK_SIZE && at[2] < CHUNK_SIZE, "beyond the chunk");
        uint8_t *faces = &covered[chunk_index(at[0], at[1], at[2])];
        expect(!(*faces >> face & 1), "a face is covered twice");
        *faces |= (uint8_t)(1 << face);
        trn_block block = block_in(fixture, at);
        expect(pass_of(block) == pass && quad.low >> 20 == (block == KELP ? WATER : block),
               "a quad covers another block");
        for (int corner = 0; corner < 4 && pass != TRN_PASS_LIQUID; corner++) {
            int occlusion = has_occlusion ? expected_occlusion(fixture, at, face, corner) : 0;
            expect((int)(quad.high >> (8 + 2 * corner) & 3) == occlusion, "wrong occlusion");
        }
    }
}

static void check_mesh(const struct fixture *fixture, const trn_mesh *mesh, bool has_occlusion) {
    uint8_t covered[CHUNK_VOLUME] = {0};
    uint32_t next = 0;
    for (int group = 0; group < TRN_PASS_COUNT * TRN_FACE_COUNT; group++) {
        int pass = group / TRN_FACE_COUNT, face = group % TRN_FACE_COUNT;
        assert_int_equal(mesh->quad_spans[pass][face].first, next);
        for (uint32_t i = 0; i < mesh->quad_spans[pass][face].count; i++) {
            check_quad(fixture, mesh->quads[next++], pass, face, has_occlusion, covered);
        }
    }
    assert_int_equal(next, mesh->quad_count);
    uint32_t plant_count = 0;
    for (int i = 0; i < CHUNK_VOLUME; i++) {
        int at[3] = {i % CHUNK_SIZE, i / CHUNK_AREA, i / CHUNK_SIZE % CHUNK_SIZE};
        for (int face = 0; face < TRN_FACE_COUNT; face++) {
            expect(is_shown(fixture, at, face) == (covered[i] >> face & 1), "face %d of %d,%d,%d",
                   face, at[0], at[1], at[2]);
        }
        plant_count += block_in(fixture, at) == GRASS || block_in(fixture, at) == KELP;
    }
    assert_int_equal(mesh->plant_count, plant_count);
}

// Random blocks in lumps, whose size along each axis comes from the seed.
static trn_block lumps(uint64_t seed, int x, int y, int z) {
    static const trn_block choices[] = {AIR,   AIR,   AIR,   AIR,   STONE, STONE,  SOIL,  LEAVES,
                                        GLASS, WATER, WATER, GRASS, KELP,  MARBLE, BRICK, AIR};
    uint64_t hash = hash_cell3(seed, (x + 50) / (int)(1 + seed % 4), (y + 50) / (int)(1 + seed % 3),
                               (z + 50) / (int)(1 + seed % 7));
    return choices[hash % COUNT_OF(choices)];
}

static trn_block chequers(uint64_t seed, int x, int y, int z) {
    return (x + y + z) & 1 ? (trn_block)seed : WATER;
}

static trn_block flat_land(uint64_t seed, int x, int y, int z) {
    (void)x, (void)z;
    return y < 10 ? STONE : y == 10 ? (trn_block)seed : AIR;
}

TEST(quads_cover_exactly_the_visible_faces_with_every_instruction_set) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        paint(*state, lumps, seed);
        for (enum simd_set simd = 0; simd < SIMD_SET_COUNT; simd++) {
            if (simd_is_available(simd)) {
                trn_mesh mesh = mesh_middle(*state, simd, seed != 5);
                check_mesh(*state, &mesh, seed != 5);
            }
        }
    }
}

TEST(the_most_quads_that_a_chunk_can_have_fit) {
    paint(*state, chequers, LEAVES);
    trn_mesh mesh = mesh_middle(*state, SIMD_GENERIC, true);
    assert_int_equal(mesh.quad_count, 6 * CHUNK_VOLUME);
}

TEST(flat_land_is_one_quad_with_tight_bounds) {
    paint(*state, flat_land, SOIL);
    trn_mesh mesh = mesh_middle(*state, SIMD_GENERIC, true);
    assert_int_equal(mesh.quad_count, 1);
    assert_memory_equal(&mesh.bounds, (&(trn_box){0, 11, 0, 32, 0, 32}), sizeof(trn_box));
}

TEST(plants_thin_with_the_square_of_the_distance) {
    paint(*state, flat_land, GRASS);
    trn_mesh mesh = mesh_middle(*state, SIMD_GENERIC, true);
    assert_int_equal(trn_mesh_plants_within(&mesh, 40), CHUNK_AREA);
    expect_near(trn_mesh_plants_within(&mesh, 96), CHUNK_AREA / 4.0, 45);
    expect_near(trn_mesh_plants_within(&mesh, 192), CHUNK_AREA / 16.0, 25);
    assert_int_equal(trn_mesh_plants_within(&mesh, 300), 0);
    for (uint32_t i = 1; i < mesh.plant_count; i++) {
        assert_true(mesh.plants[i].reach <= mesh.plants[i - 1].reach);
    }
}

// One tunnel comes in along x, doubles back, and leaves by the top. Another runs along z.
static trn_block tunnels(uint64_t seed, int x, int y, int z) {
    (void)seed;
    bool bends = z == 5 && ((y == 3 && x <= 20) || (x == 20 && y >= 3 && y <= 9) ||
                            (y == 9 && x >= 2 && x <= 20) || (x == 2 && y >= 9));
    return bends || (x == 28 && y == 3) ? AIR : STONE;
}

TEST(sight_joins_only_the_faces_that_one_space_touches) {
    paint(*state, tunnels, 0);
    trn_mesh mesh = mesh_middle(*state, SIMD_GENERIC, true);
    uint8_t bent = 1 << TRN_FACE_NEGATIVE_X | 1 << TRN_FACE_POSITIVE_Y;
    uint8_t straight = 1 << TRN_FACE_NEGATIVE_Z | 1 << TRN_FACE_POSITIVE_Z;
    assert_memory_equal(mesh.sight, ((uint8_t[]){bent, 0, 0, bent, straight, straight}), 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quads_cover_exactly_the_visible_faces_with_every_instruction_set),
        cmocka_unit_test(the_most_quads_that_a_chunk_can_have_fit),
        cmocka_unit_test(flat_land_is_one_quad_with_tight_bounds),
        cmocka_unit_test(plants_thin_with_the_square_of_the_distance),
        cmocka_unit_test(sight_joins_only_the_faces_that_one_space_touches),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
