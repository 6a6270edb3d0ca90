// The layers that are drawn over shaded hills: relief and rivers.
//
// The shading follows Imhof's Swiss manner: light from several directions about the north-west, so
// that no ridge vanishes for lying along it, warm on lit slopes and cool in the shade.
#include "base/error.h"
#include "io/map/layer.h"

static const struct shade SUNLIT = {255, 250, 226}, SHADOW = {62, 74, 122};
static const struct shade PAPER = {240, 236, 222}, INK = {22, 92, 190}, LAKE = {150, 196, 232};
static const struct shade SHORE = {52, 126, 196};

// A patch's columns, with SHADING_REACH more on every side.
struct land {
    const trn_column *columns;
    int stride;
    float rise; // turns a difference in height between neighbouring cells into a slope
};

static bool read_land(struct map *map, const struct patch *patch, struct land *land) {
    trn_grid grid = patch->grid;
    grid.x -= (int64_t)SHADING_REACH * grid.step;
    grid.z -= (int64_t)SHADING_REACH * grid.step;
    grid.width += 2 * SHADING_REACH;
    grid.depth += 2 * SHADING_REACH;
    // Slopes flatten as they are sampled more coarsely, so a small-scale map exaggerates them.
    float exaggeration = 1.1f * power((float)grid.step, 0.27f);
    *land =
        (struct land){map_read_columns(map, &grid), grid.width, exaggeration / (float)grid.step};
    return land->columns;
}

static const trn_column *column_at(const struct land *land, int x, int z) {
    return &land->columns[(z + SHADING_REACH) * land->stride + x + SHADING_REACH];
}

// How much a point stands above the ring of eight that lie `reach` cells away, as a slope.
static float prominence(const struct land *land, const trn_column *at, int reach) {
    int row = land->stride * reach;
    float ring = at[-row - reach].height + at[-row].height + at[-row + reach].height +
                 at[-reach].height + at[reach].height + at[row - reach].height + at[row].height +
                 at[row + reach].height;
    return (at->height - ring / 8) * land->rise / (float)reach;
}

// Zero on level ground, and within about -1 to 1.
static float light_at(const struct land *land, const trn_column *at) {
    static const struct {
        float x, y, z, weight;
    } lamps[] = {{-0.54f, 0.64f, -0.54f, 0.55f},
                 {-0.80f, 0.57f, 0.15f, 0.25f},
                 {0.15f, 0.57f, -0.80f, 0.2f}};
    float east = (at[1].height - at[-1].height) * land->rise / 2;
    float south = (at[land->stride].height - at[-land->stride].height) * land->rise / 2;
    // Gentle slopes get more than their share of the contrast, or plains would show nothing.
    float gain = 1 / sqrtf(sqrtf(east * east + south * south) + 0.2f);
    east *= gain;
    south *= gain;
    float length = sqrtf(east * east + south * south + 1);
    float light = 0;
    for (size_t i = 0; i < COUNT_OF(lamps); i++) {
        float facing = (lamps[i].y - east * lamps[i].x - south * lamps[i].z) / length;
        light += lamps[i].weight * (max_float(facing, 0) - lamps[i].y);
    }
    float exposure = prominence(land, at, 2) + prominence(land, at, SHADING_REACH);
    return 1.35f * light + 0.3f * exposure / (1 + fabsf(exposure));
}

static struct shade lit(struct shade shade, float light) {
    if (light < 0) {
        return shade_mix(shade, shade_multiply(shade, SHADOW), min_float(-light, 1));
    }
    return shade_mix(shade, SUNLIT, min_float(light * 0.62f, 0.5f));
}

// How many of the four neighbours are under water.
static int wet_neighbours(const struct land *land, const trn_column *at) {
    return at[-1].has_water + at[1].has_water + at[-land->stride].has_water +
           at[land->stride].has_water;
}

static struct shade water_shade(const struct land *land, const trn_column *at, struct shade bed) {
    float depth = max_float(at->water_depth, 0);
    struct shade water = shade_mix(shade_of_water(at), bed, 0.3f / (1 + depth));
    // A darker line along the shore, which is all that there is of a narrow river.
    water = shade_mix(water, SHORE, min_float(0.35f * (float)(4 - wet_neighbours(land, at)), 1));
    return lit(water, 0.22f * light_at(land, at));
}

static bool paint_relief(struct map *map, const struct patch *patch) {
    struct land land;
    if (!read_land(map, patch, &land)) {
        return false;
    }
    for (int z = 0; z < patch->height; z++) {
        for (int x = 0; x < patch->width; x++) {
            const trn_column *at = column_at(&land, x, z);
            struct shade shade = shade_of_block(trn_world_block_info(map->world, at->ground), at);
            shade = at->has_water ? water_shade(&land, at, shade)
                                  : lit(shade_mix(shade, PAPER, 0.12f), light_at(&land, at));
            patch->colors[z * patch->width + x] = shade_color(shade);
        }
    }
    return true;
}

static bool paint_rivers(struct map *map, const struct patch *patch) {
    struct land land;
    if (!read_land(map, patch, &land)) {
        return false;
    }
    for (int z = 0; z < patch->height; z++) {
        for (int x = 0; x < patch->width; x++) {
            const trn_column *at = column_at(&land, x, z);
            bool flows = at->flow_x != 0 || at->flow_z != 0;
            float shore = (float)(4 - wet_neighbours(&land, at)) / 3;
            struct shade shade = at->has_water
                                     ? shade_mix(LAKE, INK, flows ? 1 : min_float(shore, 1))
                                     : lit(PAPER, 0.45f * light_at(&land, at));
            patch->colors[z * patch->width + x] = shade_color(shade);
        }
    }
    return true;
}

const struct map_layer relief_layer = {"relief", .paint = paint_relief};
const struct map_layer rivers_layer = {"rivers", .paint = paint_rivers};
