// Culls by frustum, by the direction of faces, and by the open space that joins chunks. The last
// follows Tommaso Checchi's cave culling, as one outward sweep in place of a search.
#include "view/culling.h"

#include <stdlib.h>
#include <string.h>
#include <terrane/stream.h>

enum {
    ALL_FACES = (1 << TRN_FACE_COUNT) - 1,
    SWEEP_REACH = TRN_RANGE_LIMIT / TRN_CHUNK_SIZE + 2, // chunks; those beyond it count as seen
};

struct sight_cell {
    const uint8_t *sight; // NULL where there is no mesh
    uint8_t entered;      // the faces through which a line from the camera can come in
};

// A box of chunks, relative to the camera's own, which it includes.
struct sight_grid {
    trn_position camera;
    int low[3], high[3];
    ptrdiff_t strides[3];
    struct sight_cell *middle;
};

void selection_destroy(struct selection *selection) {
    free(selection->meshes);
    free(selection->cells);
}

static bool begin(struct selection *selection, const struct store *store) {
    selection->count = 0;
    if (selection->capacity < store->capacity) {
        free(selection->meshes);
        selection->meshes = malloc(store->capacity * sizeof *selection->meshes);
        selection->capacity = selection->meshes ? store->capacity : 0;
    }
    return selection->capacity >= store->capacity;
}

// With a margin for plants that lean and leaves that sway.
static void relative_bounds(const struct held_mesh *mesh, trn_vector eye, vec3 box[2]) {
    const trn_box *bounds = &mesh->bounds;
    vec3 low = {(float)((double)bounds->x - eye.x), (float)((double)bounds->y - eye.y),
                (float)((double)bounds->z - eye.z)};
    vec3 size = {(float)bounds->width, (float)bounds->height, (float)bounds->depth};
    for (int axis = 0; axis < 3; axis++) {
        box[0][axis] = low[axis] - 1.5f;
        box[1][axis] = low[axis] + size[axis] + 1.5f;
    }
}

static float distance_to(vec3 box[2]) {
    vec3 nearest;
    for (int axis = 0; axis < 3; axis++) {
        nearest[axis] = glm_clamp(0, box[0][axis], box[1][axis]);
    }
    return glm_vec3_norm(nearest);
}

// Tests the left, right, bottom and top planes only: neither viewer has a far plane, and the sun's
// shadows come from behind its near one.
static bool within_sides(mat4 matrix, vec3 box[2]) {
    for (int side = 0; side < 4; side++) {
        float sign = side % 2 ? -1.0f : 1.0f;
        float furthest = matrix[3][3] + sign * matrix[3][side / 2];
        for (int axis = 0; axis < 3; axis++) {
            float slope = matrix[axis][3] + sign * matrix[axis][side / 2];
            furthest += slope * box[slope > 0][axis];
        }
        if (furthest < 0) {
            return false;
        }
    }
    return true;
}

// False for a distant tile, and for a chunk too far away to take part in cave culling.
static bool chunk_offset(const struct sight_grid *grid, const struct held_mesh *mesh,
                         int offset[3]) {
    const int64_t chunks[3] = {mesh->origin.x / TRN_CHUNK_SIZE - grid->camera.x,
                               mesh->origin.y / TRN_CHUNK_SIZE - grid->camera.y,
                               mesh->origin.z / TRN_CHUNK_SIZE - grid->camera.z};
    for (int axis = 0; axis < 3; axis++) {
        if (llabs(chunks[axis]) > SWEEP_REACH) {
            return false;
        }
        offset[axis] = (int)chunks[axis];
    }
    return mesh->level == 0;
}

static struct sight_cell *cell_at(const struct sight_grid *grid, const int offset[3]) {
    return grid->middle + offset[0] * grid->strides[0] + offset[1] * grid->strides[1] +
           offset[2] * grid->strides[2];
}

static bool sweep_prepare(struct sight_grid *grid, struct selection *selection) {
    int offset[3];
    for (size_t i = 0; i < selection->count; i++) {
        for (int axis = 0; axis < 3 && chunk_offset(grid, selection->meshes[i].mesh, offset);
             axis++) {
            grid->low[axis] = offset[axis] < grid->low[axis] ? offset[axis] : grid->low[axis];
            grid->high[axis] = offset[axis] > grid->high[axis] ? offset[axis] : grid->high[axis];
        }
    }
    size_t count = 1;
    ptrdiff_t middle = 0;
    for (int axis = 0; axis < 3; axis++) {
        grid->strides[axis] = (ptrdiff_t)count;
        middle -= grid->low[axis] * grid->strides[axis];
        count *= (size_t)(grid->high[axis] - grid->low[axis] + 1);
    }
    if (selection->cell_capacity < count) {
        free(selection->cells);
        selection->cells = malloc(2 * count * sizeof *selection->cells);
        selection->cell_capacity = selection->cells ? 2 * count : 0;
    }
    if (!selection->cells) {
        return false;
    }
    memset(selection->cells, 0, count * sizeof *selection->cells);
    grid->middle = selection->cells + middle;
    return true;
}

// Marks the neighbouring chunks that can be seen through this one. A line of sight only moves away
// from the camera.
static void spread_sight(const struct sight_grid *grid, const int offset[3]) {
    struct sight_cell *cell = cell_at(grid, offset);
    unsigned exits = 0;
    for (int face = 0; face < TRN_FACE_COUNT; face++) {
        if (cell->entered >> face & 1) {
            exits |= cell->sight && cell != grid->middle ? cell->sight[face] : ALL_FACES;
        }
    }
    for (int face = 0; face < TRN_FACE_COUNT && exits; face++) {
        int axis = face / 2, step = face % 2 ? 1 : -1, next = offset[axis] + step;
        if (exits >> face & 1 && offset[axis] * step >= 0 && next >= grid->low[axis] &&
            next <= grid->high[axis]) {
            cell[step * grid->strides[axis]].entered |= (uint8_t)(1 << (face ^ 1));
        }
    }
}

// Counts 0, 1, ... high, then -1, -2, ... low, so that each cell comes after those nearer the
// camera.
static int outward(int index, int high) {
    return index <= high ? index : high - index;
}

static void sweep_run(const struct sight_grid *grid) {
    const int *low = grid->low, *high = grid->high;
    grid->middle->entered = ALL_FACES;
    for (int z = 0; z <= high[2] - low[2]; z++) {
        for (int y = 0; y <= high[1] - low[1]; y++) {
            for (int x = 0; x <= high[0] - low[0]; x++) {
                spread_sight(
                    grid, (int[]){outward(x, high[0]), outward(y, high[1]), outward(z, high[2])});
            }
        }
    }
}

static bool drop_hidden_chunks(struct selection *selection, const struct store *store,
                               trn_vector eye) {
    struct sight_grid grid = {.camera = {(int64_t)floor(eye.x / TRN_CHUNK_SIZE),
                                         (int64_t)floor(eye.y / TRN_CHUNK_SIZE),
                                         (int64_t)floor(eye.z / TRN_CHUNK_SIZE)}};
    if (!sweep_prepare(&grid, selection)) {
        return false;
    }
    // Chunks outside the frustum must block sight too, or it would leak around those inside.
    int offset[3];
    for (size_t i = 0; i < store->count; i++) {
        bool inside = chunk_offset(&grid, &store->meshes[i], offset);
        for (int axis = 0; axis < 3 && inside; axis++) {
            inside = offset[axis] >= grid.low[axis] && offset[axis] <= grid.high[axis];
        }
        if (inside) {
            cell_at(&grid, offset)->sight = store->meshes[i].sight;
        }
    }
    sweep_run(&grid);
    size_t kept = 0;
    for (size_t i = 0; i < selection->count; i++) {
        struct visible_mesh visible = selection->meshes[i];
        if (!chunk_offset(&grid, visible.mesh, offset) || cell_at(&grid, offset)->entered) {
            selection->meshes[kept++] = visible;
        }
    }
    selection->count = kept;
    return true;
}

static int compare_distances(const void *left, const void *right) {
    const struct visible_mesh *a = left, *b = right;
    if (a->distance != b->distance) {
        return a->distance < b->distance ? -1 : 1;
    }
    return (a->mesh->key > b->mesh->key) - (a->mesh->key < b->mesh->key);
}

bool select_for_camera(struct selection *selection, const struct store *store, trn_vector eye,
                       mat4 matrix) {
    if (!begin(selection, store)) {
        return false;
    }
    for (size_t i = 0; i < store->count; i++) {
        vec3 box[2];
        relative_bounds(&store->meshes[i], eye, box);
        if (!within_sides(matrix, box)) {
            continue;
        }
        unsigned faces = 0;
        for (int axis = 0; axis < 3; axis++) {
            faces |= (unsigned)((box[1][axis] > 0) | (box[0][axis] < 0) << 1) << 2 * axis;
        }
        selection->meshes[selection->count++] =
            (struct visible_mesh){&store->meshes[i], distance_to(box), faces};
    }
    if (selection->count == 0) {
        return true;
    }
    if (!drop_hidden_chunks(selection, store, eye)) {
        return false;
    }
    qsort(selection->meshes, selection->count, sizeof *selection->meshes, compare_distances);
    return true;
}

float cave_darkness(const struct store *store, trn_vector eye) {
    float to_darkness = INFINITY, to_daylight = INFINITY;
    for (size_t i = 0; i < store->count; i++) {
        vec3 box[2];
        relative_bounds(&store->meshes[i], eye, box);
        float *nearest = store->meshes[i].sees_daylight ? &to_daylight : &to_darkness;
        *nearest = fminf(*nearest, distance_to(box));
    }
    return to_darkness < TRN_CHUNK_SIZE ? glm_smoothstep(8, 40, to_daylight - to_darkness) : 0;
}

bool select_for_sun(struct selection *selection, const struct store *store, trn_vector eye,
                    mat4 matrix, const vec3 toward_sun) {
    if (!begin(selection, store)) {
        return false;
    }
    unsigned faces = 0;
    for (int axis = 0; axis < 3; axis++) {
        faces |= 1u << (2 * axis + (toward_sun[axis] > 0));
    }
    for (size_t i = 0; i < store->count; i++) {
        vec3 box[2];
        relative_bounds(&store->meshes[i], eye, box);
        if (store->meshes[i].sees_daylight && within_sides(matrix, box)) {
            selection->meshes[selection->count++] =
                (struct visible_mesh){.mesh = &store->meshes[i], .faces = faces};
        }
    }
    return true;
}
