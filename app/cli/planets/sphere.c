// Finds where each pixel lies on the planet, and samples the noise there.
#include "cli/planets/planet.h"

#include <math.h>

enum { RADIUS = 1000 }; // of the sphere in the noise, in blocks

static const char recipe[] =
    "terrane: 1\n"
    "blocks: {rock: {}}\n"
    "biomes: {all: {ground: rock}}\n"
    "fields:\n"
    "  height: 0\n"
    "  land: warp(fbm(simplex3, 1400, octaves=5, persistence=0.52), perlin3(900, 260), 0)\n"
    "  damp: fbm(simplex3, 1200, octaves=4)\n"
    "  veins: fbm(simplex3, 1000, octaves=3)\n"
    "  towns: fbm(simplex3, 500, octaves=4, persistence=0.9)\n"
    "  swirl: simplex3(1100, 170)\n"
    "  cloud: warp(fbm(simplex3, 950, octaves=4, persistence=0.55, stretch=0.42), swirl, 0, "
    "swirl)\n";

static const trn_vector sun = {-0.80, 0.42, 0.43};
// Halfway between the sun and the eye.
static const trn_vector mirror = {-0.473, 0.248, 0.845};

trn_world *planet_create_world(const struct planet *planet, trn_error *error) {
    trn_file file = {"planet", recipe, sizeof recipe - 1};
    trn_world_options options = {sizeof options, planet->seed, .recipe = &file,
                                 .threads = TRN_NO_THREADS};
    return trn_world_create(&options, error);
}

static float dot(trn_vector a, trn_vector b) {
    return (float)(a.x * b.x + a.y * b.y + a.z * b.z);
}

static void rotate(double *a, double *b, double angle) {
    double turned = *a * cos(angle) - *b * sin(angle);
    *b = *a * sin(angle) + *b * cos(angle);
    *a = turned;
}

// From the viewer's frame to the planet's, whose north pole leans aside and toward the viewer.
static trn_position place_on_planet(trn_vector normal, float turn) {
    rotate(&normal.x, &normal.y, 0.35);
    rotate(&normal.y, &normal.z, -0.25);
    rotate(&normal.x, &normal.z, 2 * M_PI * turn);
    return (trn_position){llround(normal.x * RADIUS), llround(normal.y * RADIUS),
                          llround(normal.z * RADIUS)};
}

static trn_vector toward_sun(trn_vector normal, double distance) {
    double along = dot(normal, sun);
    return (trn_vector){normal.x + distance * (sun.x - along * normal.x),
                        normal.y + distance * (sun.y - along * normal.y),
                        normal.z + distance * (sun.z - along * normal.z)};
}

// The places under the pixels of a row that lie on the disc, and the noise there.
struct disc_row {
    size_t count;
    int x[PLANET_SIZE_LIMIT];
    trn_vector normals[PLANET_SIZE_LIMIT];
    trn_position here[PLANET_SIZE_LIMIT], sunward[PLANET_SIZE_LIMIT], shade[PLANET_SIZE_LIMIT];
    float land[PLANET_SIZE_LIMIT], sunward_land[PLANET_SIZE_LIMIT], damp[PLANET_SIZE_LIMIT];
    float veins[PLANET_SIZE_LIMIT], towns[PLANET_SIZE_LIMIT];
    float cloud[PLANET_SIZE_LIMIT], shading_cloud[PLANET_SIZE_LIMIT];
};

static bool sample_row(trn_world *world, struct disc_row *row, trn_error *error) {
    size_t count = row->count;
    return trn_world_field_at(world, "land", row->here, count, row->land, error) &&
           trn_world_field_at(world, "land", row->sunward, count, row->sunward_land, error) &&
           trn_world_field_at(world, "damp", row->here, count, row->damp, error) &&
           trn_world_field_at(world, "veins", row->here, count, row->veins, error) &&
           trn_world_field_at(world, "towns", row->here, count, row->towns, error) &&
           trn_world_field_at(world, "cloud", row->here, count, row->cloud, error) &&
           trn_world_field_at(world, "cloud", row->shade, count, row->shading_cloud, error);
}

bool planet_draw_row(const struct planet *planet, trn_world *world, int size, float turn, int y,
                     trn_color *pixels, trn_error *error) {
    double air = fmax(1, size / 64.0);
    double pixel = 1 / (size / 2.0 - air); // in radii
    struct disc_row row = {0};
    for (int x = 0; x < size; x++) {
        trn_vector normal = {(x + 0.5 - size / 2.0) * pixel, (size / 2.0 - y - 0.5) * pixel, 0};
        double reach = hypot(normal.x, normal.y);
        if (reach > 1) {
            bool is_air = reach <= 1 + air * pixel;
            pixels[x] = is_air ? planet_paint_air(planet, dot(normal, sun)) : (trn_color){0};
            continue;
        }
        normal.z = sqrt(1 - reach * reach);
        size_t i = row.count++;
        row.x[i] = x;
        row.normals[i] = normal;
        row.here[i] = place_on_planet(normal, turn);
        row.sunward[i] = place_on_planet(toward_sun(normal, 0.03), turn);
        row.shade[i] = place_on_planet(toward_sun(normal, fmax(2 * pixel, 0.03)), turn);
    }
    if (row.count > 0 && !sample_row(world, &row, error)) {
        return false;
    }
    for (size_t i = 0; i < row.count; i++) {
        trn_vector normal = row.normals[i];
        struct surface_sample sample = {row.land[i],         row.sunward_land[i] - row.land[i],
                                        row.damp[i],         row.veins[i],
                                        row.towns[i],        row.cloud[i],
                                        row.shading_cloud[i]};
        struct sunlight light = {
            .latitude = (float)place_on_planet(normal, 0).y / RADIUS,
            .lit = dot(normal, sun),
            .glint = dot(normal, mirror),
            .rim = (float)hypot(normal.x, normal.y),
            .is_odd = (row.x[i] + y) % 2,
        };
        pixels[row.x[i]] = planet_paint(planet, &sample, light);
    }
    return true;
}
