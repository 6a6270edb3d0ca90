// The loops here run over the 64 rows of a layer, and are written for the compiler to vectorise.
#include "light/field.h"

#include <string.h>

enum { LAYER_BYTES = WINDOW_SIZE * sizeof(uint64_t), LIT_LAST = LIT_FIRST + LIT_SIZE - 1 };

typedef uint64_t window_mask[WINDOW_SIZE][WINDOW_SIZE]; // [y][z]

// The rows of a layer, from index 1, between two that stay empty.
struct padded_layer {
    uint64_t rows[WINDOW_SIZE + 2];
};

static const struct padded_layer empty_layer = {0};

struct spread {
    const struct light_scene *scene;
    struct light_field *field;
    window_mask *shut; // by face; NULL if no block near has any

    // For the channel in hand.
    struct light_layer **layers, *spare_layers;
    uint16_t sources[WINDOW_SIZE]; // by y: a bit for each level at which light may begin there
    struct padded_layer fronts[2][WINDOW_SIZE]; // the blocks at this level, and at the one above
};

// ---- From chunks to the window.

static inline uint64_t join_rows(uint32_t left, uint32_t middle, uint32_t right) {
    return left >> WINDOW_MARGIN | (uint64_t)middle << WINDOW_MARGIN |
           (uint64_t)right << (WINDOW_MARGIN + CHUNK_SIZE);
}

// Makes a layer of the window from the 32 rows of each of nine chunks, [z][x].
static inline void join_layer(const uint32_t *rows[3][3], uint64_t *restrict layer) {
    for (int z = 0; z < WINDOW_MARGIN; z++) {
        int late = z + WINDOW_MARGIN;
        layer[z] = join_rows(rows[0][0][late], rows[0][1][late], rows[0][2][late]);
        layer[late + CHUNK_SIZE] = join_rows(rows[2][0][z], rows[2][1][z], rows[2][2][z]);
    }
    for (int z = 0; z < CHUNK_SIZE; z++) {
        layer[z + WINDOW_MARGIN] = join_rows(rows[1][0][z], rows[1][1][z], rows[1][2][z]);
    }
}

// Which mask of a chunk to gather: one of these, or the faces that are shut.
enum { OPEN_MASK = TRN_FACE_COUNT, DIM_MASK };

static void gather_layer(const struct light_scene *scene, int mask, int y, uint64_t *layer) {
    const uint32_t *rows[3][3];
    int from_corner = y + WINDOW_MARGIN;
    for (int i = 0; i < 9; i++) {
        const struct chunk_optics *optics = scene->optics[from_corner / CHUNK_SIZE][i / 3][i % 3];
        rows[i / 3][i % 3] = (mask == OPEN_MASK  ? optics->open
                              : mask == DIM_MASK ? optics->dims
                                                 : optics->shut[mask]) +
                             from_corner % CHUNK_SIZE * CHUNK_SIZE;
    }
    join_layer(rows, layer);
}

static const struct chunk_optics *optics_at(const struct light_scene *scene, int index) {
    return scene->optics[index / 9][index / 3 % 3][index % 3];
}

static bool gather_masks(struct spread *spread, struct arena *scratch) {
    bool has_shut_faces = false;
    for (int i = 0; i < 27; i++) {
        has_shut_faces |= optics_at(spread->scene, i)->has_shut_faces;
    }
    spread->shut = has_shut_faces ? ARENA_TAKE(scratch, window_mask, TRN_FACE_COUNT) : NULL;
    for (int y = 0; y < WINDOW_SIZE; y++) {
        gather_layer(spread->scene, OPEN_MASK, y, spread->field->open[y]);
        for (int face = 0; spread->shut && face < TRN_FACE_COUNT; face++) {
            gather_layer(spread->scene, face, y, spread->shut[face][y]);
        }
    }
    return spread->shut || !has_shut_faces;
}

// A place in the first, second or third chunk along an axis, as a place in the window.
static int in_window(int chunk, int place) {
    return chunk * CHUNK_SIZE + place - WINDOW_MARGIN;
}

static bool is_in_window(int place) {
    return place >= 0 && place < WINDOW_SIZE;
}

static struct light_layer *touch_layer(struct spread *spread, int y) {
    if (!spread->layers[y]) {
        spread->layers[y] = memset(spread->spare_layers++, 0, sizeof(struct light_layer));
    }
    return spread->layers[y];
}

// ---- Where light begins.

// Returns a bit for each layer that has any, and writes only those.
static uint64_t gather_skylights(const struct light_scene *scene, struct padded_layer *layers) {
    uint64_t present = 0;
    for (int i = 0; i < 9; i++) {
        const struct sky_stack *stack = scene->stacks[i / 3][i % 3];
        for (int j = 0; j < stack->skylight_count; j++) {
            struct skylight place = stack->skylights[j];
            int x = in_window(i % 3, place.x), z = in_window(i / 3, place.z);
            int y = place.y - (int)scene->y * CHUNK_SIZE + WINDOW_MARGIN;
            if (is_in_window(x) && is_in_window(y) && is_in_window(z)) {
                if (!(present >> y & 1)) {
                    layers[y] = empty_layer;
                }
                present |= UINT64_C(1) << y;
                layers[y].rows[z] |= UINT64_C(1) << x;
            }
        }
    }
    return present;
}

static void gather_sky(const struct light_scene *scene, uint64_t (*strengths)[WINDOW_SIZE]) {
    struct sky_layer above[9];
    for (int i = 0; i < 9; i++) {
        above[i] = sky_stack_middle(scene->stacks[i / 3][i % 3], scene->y + 1);
    }
    for (int digit = 0; digit < SKY_DIGITS; digit++) {
        const uint32_t *rows[3][3];
        for (int i = 0; i < 9; i++) {
            rows[i / 3][i % 3] = above[i].digits[digit];
        }
        join_layer(rows, strengths[digit]);
    }
}

// Halves the strengths into levels. False if the layer is dark.
static bool place_sky_layer(struct spread *spread, uint64_t (*strengths)[WINDOW_SIZE], int y) {
    uint64_t full = 0, dimmed = 0;
    for (int z = 0; z < WINDOW_SIZE; z++) {
        uint64_t all = strengths[1][z] & strengths[2][z] & strengths[3][z] & strengths[4][z];
        full |= all;
        dimmed |= (strengths[1][z] | strengths[2][z] | strengths[3][z] | strengths[4][z]) & ~all;
    }
    const unsigned full_bit = 1 << TRN_FULL_LIGHT;
    spread->sources[y] = (uint16_t)((full ? full_bit : 0) | (dimmed ? full_bit - 1 : 0));
    if (spread->sources[y]) {
        spread->layers[y] =
            memcpy(spread->spare_layers++, &strengths[1], sizeof(struct light_layer));
    }
    return spread->sources[y];
}

static void place_sky(struct spread *spread) {
    uint64_t strengths[SKY_DIGITS][WINDOW_SIZE], dims[WINDOW_SIZE];
    gather_sky(spread->scene, strengths);
    struct padded_layer *skylights = spread->fronts[0]; // which is not in use yet
    uint64_t skylit_layers = gather_skylights(spread->scene, skylights);
    for (int y = WINDOW_SIZE - 1; y >= 0; y--) {
        if (spread->shut) {
            sky_stop(strengths, spread->shut[TRN_FACE_POSITIVE_Y][y], LAYER_BYTES);
        }
        if (skylit_layers >> y & 1) {
            sky_begin_again(strengths, skylights[y].rows, LAYER_BYTES);
        }
        gather_layer(spread->scene, DIM_MASK, y, dims);
        sky_enter(strengths, spread->field->open[y], dims, LAYER_BYTES);
        if (!place_sky_layer(spread, strengths, y) && !skylit_layers) {
            return;
        }
        if (spread->shut) {
            sky_stop(strengths, spread->shut[TRN_FACE_NEGATIVE_Y][y], LAYER_BYTES);
        }
    }
}

static int steps_from_lit(int place) {
    return max_int(max_int(LIT_FIRST - place, place - LIT_LAST), 0);
}

// Lamps that are too far to reach the lit part of the window are left out.
static void place_lamp_row(struct spread *spread, int chunk, struct lamp_row lamp, int level) {
    int y = in_window(chunk / 9, lamp.row / CHUNK_SIZE);
    int z = in_window(chunk / 3 % 3, lamp.row % CHUNK_SIZE);
    int spare_steps = level - 1 - steps_from_lit(y) - steps_from_lit(z);
    if (spare_steps < 0) {
        return;
    }
    uint32_t rows[3] = {0};
    rows[chunk % 3] = lamp.blocks;
    int unreaching = LIT_FIRST - spare_steps;
    uint64_t blocks =
        join_rows(rows[0], rows[1], rows[2]) & UINT64_MAX >> unreaching & UINT64_MAX << unreaching;
    if (blocks) {
        struct light_layer *layer = touch_layer(spread, y);
        for (int digit = 0; digit < LEVEL_DIGITS; digit++) {
            layer->digits[digit][z] |= level >> digit & 1 ? blocks : 0;
        }
        spread->sources[y] |= (uint16_t)(1 << level);
    }
}

static void place_lamps(struct spread *spread, int component) {
    for (int chunk = 0; chunk < 27; chunk++) {
        const struct chunk_optics *optics = optics_at(spread->scene, chunk);
        for (int i = 0; i < optics->lamp_count; i++) {
            struct lamp_row lamp = optics->lamps[i];
            place_lamp_row(spread, chunk, lamp, light_color_level(lamp.color, component));
        }
    }
}

// ---- Spreading.

// Finds the blocks of a layer that touch the last front, whose layers are given from below.
static inline void find_touched(const struct padded_layer *const *front,
                                uint64_t *restrict touched) {
    const uint64_t *below = front[0]->rows + 1, *own = front[1]->rows + 1;
    const uint64_t *above = front[2]->rows + 1;
    for (int z = 0; z < WINDOW_SIZE; z++) {
        touched[z] = own[z] << 1 | own[z] >> 1 | own[z - 1] | own[z + 1] | below[z] | above[z];
    }
}

// The same, where light crosses only between two faces that are both open.
static void find_touched_past_shapes(const struct padded_layer *const *front, window_mask *shut,
                                     int y, uint64_t *restrict touched) {
    const uint64_t *below = front[0]->rows + 1, *own = front[1]->rows + 1;
    const uint64_t *above = front[2]->rows + 1;
    const uint64_t *low_x = shut[TRN_FACE_NEGATIVE_X][y], *high_x = shut[TRN_FACE_POSITIVE_X][y];
    const uint64_t *low_y = shut[TRN_FACE_NEGATIVE_Y][y], *high_y = shut[TRN_FACE_POSITIVE_Y][y];
    const uint64_t *low_z = shut[TRN_FACE_NEGATIVE_Z][y], *high_z = shut[TRN_FACE_POSITIVE_Z][y];
    for (int z = 0; z < WINDOW_SIZE; z++) {
        touched[z] = ((own[z] & ~high_x[z]) << 1 & ~low_x[z]) |
                     ((own[z] & ~low_x[z]) >> 1 & ~high_x[z]) |
                     (below[z] & ~shut[TRN_FACE_POSITIVE_Y][y - 1][z] & ~low_y[z]) |
                     (above[z] & ~shut[TRN_FACE_NEGATIVE_Y][y + 1][z] & ~high_y[z]);
    }
    for (int z = 1; z < WINDOW_SIZE - 1; z++) {
        touched[z] |=
            (own[z - 1] & ~high_z[z - 1] & ~low_z[z]) | (own[z + 1] & ~low_z[z + 1] & ~high_z[z]);
    }
}

struct step_result {
    bool has_front;  // some block is at this level
    bool has_darker; // some open block is below it
};

// Raises the touched blocks to `level`, and writes which blocks are now at just that level.
static inline struct step_result raise_layer(struct light_layer *restrict layer, int level,
                                             const uint64_t *restrict touched,
                                             const uint64_t *restrict open,
                                             uint64_t *restrict front) {
    uint64_t any_front = 0, any_darker = 0, wanted[LEVEL_DIGITS];
    for (int digit = 0; digit < LEVEL_DIGITS; digit++) {
        wanted[digit] = level >> digit & 1 ? UINT64_MAX : 0;
    }
    for (int z = 0; z < WINDOW_SIZE; z++) {
        uint64_t darker = 0, differs = 0; // the highest digit that differs decides
        for (int digit = 0; digit < LEVEL_DIGITS; digit++) {
            uint64_t difference = layer->digits[digit][z] ^ wanted[digit];
            darker = (darker & ~difference) | (difference & wanted[digit]);
            differs |= difference;
        }
        darker &= open[z];
        uint64_t raised = darker & touched[z];
        for (int digit = 0; digit < LEVEL_DIGITS; digit++) {
            layer->digits[digit][z] ^= (layer->digits[digit][z] ^ wanted[digit]) & raised;
        }
        front[z] = raised | ~differs;
        any_front |= front[z];
        any_darker |= darker & ~raised;
    }
    return (struct step_result){any_front != 0, any_darker != 0};
}

// A step visits only the layers that light begins in or has just come next to, that have room for
// more, and that are near enough to the lit part for this level to matter.
static void spread_channel(struct spread *spread) {
    const struct padded_layer *fronts[2][WINDOW_SIZE];
    uint64_t front_layers = 0, full_layers = 0;
    for (int y = 0; y < WINDOW_SIZE; y++) {
        fronts[0][y] = fronts[1][y] = &empty_layer;
    }
    for (int level = TRN_FULL_LIGHT; level > 0; level--) {
        uint64_t near = (front_layers | front_layers << 1 | front_layers >> 1) & ~full_layers;
        const struct padded_layer **last = fronts[~level & 1], **next = fronts[level & 1];
        front_layers = 0;
        for (int y = LIT_FIRST + 1 - level; y < LIT_LAST + level; y++) {
            next[y] = &empty_layer;
            if (!(near >> y & 1) && !(spread->sources[y] >> level & 1)) {
                continue;
            }
            uint64_t touched[WINDOW_SIZE];
            if (spread->shut) {
                find_touched_past_shapes(last + y - 1, spread->shut, y, touched);
            } else {
                find_touched(last + y - 1, touched);
            }
            struct padded_layer *front = &spread->fronts[level & 1][y];
            front->rows[0] = front->rows[WINDOW_SIZE + 1] = 0;
            struct step_result result = raise_layer(touch_layer(spread, y), level, touched,
                                                    spread->field->open[y], front->rows + 1);
            next[y] = result.has_front ? front : &empty_layer;
            front_layers |= (uint64_t)result.has_front << y;
            full_layers |= (uint64_t)!result.has_darker << y;
        }
    }
}

const struct light_field *SIMD_NAME(light_spread)(const struct light_scene *scene,
                                                  struct arena *scratch) {
    struct light_field *field = ARENA_TAKE(scratch, struct light_field, 1);
    struct light_layer *layers =
        ARENA_TAKE(scratch, struct light_layer, CHANNEL_COUNT * WINDOW_SIZE);
    struct spread *spread = ARENA_TAKE(scratch, struct spread, 1);
    if (!field || !layers || !spread) {
        return NULL;
    }
    memset(field->layers, 0, sizeof field->layers);
    spread->scene = scene;
    spread->field = field;
    spread->spare_layers = layers;
    if (!gather_masks(spread, scratch)) {
        return NULL;
    }
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct light_layer *first_spare = spread->spare_layers;
        spread->layers = field->layers[channel];
        memset(spread->sources, 0, sizeof spread->sources);
        if (channel == CHANNEL_SKY) {
            place_sky(spread);
        } else {
            place_lamps(spread, channel - CHANNEL_RED);
        }
        if (spread->spare_layers != first_spare) {
            spread_channel(spread);
        }
    }
    return field;
}

// ---- Reading.

// Writes the levels of one of the chunk's rows. False, with nothing written, if they are all 0.
static inline bool read_levels(const struct light_layer *layer, int z, uint32_t *restrict levels) {
    uint32_t digits[LEVEL_DIGITS], any = 0;
    for (int digit = 0; digit < LEVEL_DIGITS; digit++) {
        digits[digit] = layer ? (uint32_t)(layer->digits[digit][z] >> WINDOW_MARGIN) : 0;
        any |= digits[digit];
    }
    for (uint32_t x = 0; any && x < CHUNK_SIZE; x++) {
        levels[x] = (digits[0] >> x & 1) | (digits[1] >> x & 1) << 1 | (digits[2] >> x & 1) << 2 |
                    (digits[3] >> x & 1) << 3;
    }
    return any;
}

// A trn_light is made as one word, which vectorises where its members would not.
_Static_assert(sizeof(trn_light) == 4 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "see above");

static inline void read_row(const struct light_field *field, int y, int z, uint32_t *restrict row) {
    if (!read_levels(field->layers[CHANNEL_SKY][y], z, row)) {
        memset(row, 0, CHUNK_SIZE * sizeof *row);
    }
    for (int channel = CHANNEL_RED; channel < CHANNEL_COUNT; channel++) {
        uint32_t levels[CHUNK_SIZE];
        if (field->layers[channel][y] && read_levels(field->layers[channel][y], z, levels)) {
            int shift = 16 + 4 * (CHANNEL_BLUE - channel);
            for (int x = 0; x < CHUNK_SIZE; x++) {
                uint32_t old = row[x] & 0xff00, own = levels[x] << 8;
                row[x] = (row[x] ^ old) | (own > old ? own : old) | levels[x] << shift;
            }
        }
    }
}

void SIMD_NAME(light_read)(const struct light_field *field, trn_box part, trn_light *lights,
                           int64_t row_stride, int64_t layer_stride) {
    int first_y = within_chunk(part.y) + WINDOW_MARGIN,
        first_z = within_chunk(part.z) + WINDOW_MARGIN;
    for (int y = 0; y < part.height; y++) {
        for (int z = 0; z < part.depth; z++) {
            uint32_t row[CHUNK_SIZE];
            read_row(field, first_y + y, first_z + z, row);
            trn_light *to = lights + y * layer_stride + z * row_stride;
            // The processor cannot foresee rows that lie so far apart.
            for (int x = 0; y + 1 < part.height && x < part.width; x += CHUNK_SIZE / 2) {
                __builtin_prefetch(to + layer_stride + x, 1);
            }
            if (part.width == CHUNK_SIZE) {
                memcpy(to, row, sizeof row); // a known size is copied without a call
            } else {
                memcpy(to, row + within_chunk(part.x), (size_t)part.width * sizeof *row);
            }
        }
    }
}
