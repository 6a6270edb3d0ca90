// The forms of trees.
//
// At a metre a block, a tree grown outward twig by twig is a shapeless blob. So the crown comes
// first: its masses of leaves are laid out on the outline that the form asks for, and then a limb
// is drawn from the trunk to each.
#include "terrain/flora/growth.h"

#include <stdlib.h>

// Successive branches turn by this much, so that none lies above another.
#define GOLDEN_TURN 0.381966f

#define CROWN_RADIUS_LIMIT (CROWN_WIDTH_LIMIT / 2.0f)
#define CLUMP_RADIUS_LIMIT (CLUMP_WIDTH_LIMIT / 2.0f)
#define FOOT_RADIUS_LIMIT (TRUNK_WIDTH_LIMIT / 2.0f)

struct tree_growth {
    const struct tree_form *form;
    struct tree_grid *grid;
    struct random random;
    float height;
    float crown_radius, foot_radius;
    struct tree_point foot, lean;
};

static float draw(struct tree_growth *growth, float low, float high) {
    return random_between(&growth->random, low, high);
}

static struct tree_point outward(struct tree_point from, float turns, float distance, float climb) {
    return (struct tree_point){from.x + distance * cos_turns(turns), from.y + climb,
                               from.z + distance * sin_turns(turns)};
}

static float nearest_axis(float turns) {
    return floorf(4 * turns + 0.5f) / 4;
}

static struct limb straight(struct tree_point from, struct tree_point to, float from_radius,
                            float to_radius) {
    struct tree_point middle = {(from.x + to.x) / 2, (from.y + to.y) / 2, (from.z + to.z) / 2};
    return (struct limb){from, middle, to, from_radius, to_radius};
}

// ---- The trunk.

// A leaning trunk sets off at an angle and turns up toward the light.
static struct tree_point trunk_at(const struct tree_growth *growth, float y) {
    float share = y / growth->height;
    float swing = share * (1.7f - 0.7f * share);
    return (struct tree_point){growth->foot.x + growth->lean.x * swing, y,
                               growth->foot.z + growth->lean.z * swing};
}

static float trunk_radius_at(const struct tree_growth *growth, float y) {
    return growth->foot_radius * (1 - 0.55f * y / growth->height);
}

static void draw_trunk(struct tree_growth *growth, float top) {
    enum { PIECES = 6 };
    tree_grid_draw_limb(growth->grid, straight((struct tree_point){0}, growth->foot, 0, 0),
                        TREE_WOOD);
    for (int piece = 0; piece < PIECES; piece++) {
        float low = top * (float)piece / PIECES;
        float high = top * (float)(piece + 1) / PIECES;
        struct limb limb = straight(trunk_at(growth, low), trunk_at(growth, high),
                                    trunk_radius_at(growth, low), trunk_radius_at(growth, high));
        tree_grid_draw_limb(growth->grid, limb, TREE_WOOD);
    }
}

// Buttresses: fins that are tall at the trunk and sweep down to the ground.
static void draw_roots(struct tree_growth *growth) {
    float longest = growth->form->roots * growth->height;
    int count = longest < 1 ? 0 : 4 + random_below(&growth->random, 2);
    float start = draw(growth, 0, 1);
    for (int root = 0; root < count; root++) {
        float turns = start + ((float)root + draw(growth, -0.2f, 0.2f)) / (float)count;
        float length = longest * draw(growth, 0.6f, 1);
        for (int y = 0; (float)y < 1.5f * length; y++) {
            float reach =
                growth->foot_radius * 0.8f + length * (1 - sqrtf((float)y / (1.5f * length)));
            struct tree_point inside = trunk_at(growth, (float)y);
            tree_grid_draw_limb(
                growth->grid, straight(inside, outward(inside, turns, reach, 0), 0, 0), TREE_WOOD);
        }
    }
}

// ---- Clumps: a broad crown of rounded masses, each on a limb.

static void draw_bough(struct tree_growth *growth, struct clump clump, float turns, float run,
                       float trunk_top) {
    const struct tree_form *form = growth->form;
    float height = max_float(clump.centre.y - 0.25f * clump.half_height, 0);
    float lowest = 0.8f * min_float(form->bare, form->fork) * growth->height;
    float y = min_float(max_float(height - run * form->rise, lowest), trunk_top);
    struct tree_point from = trunk_at(growth, y);
    struct tree_point tip = {clump.centre.x, height, clump.centre.z};
    // A bough leaves along the nearest axis, in one clean line, and bends to its clump from there.
    struct tree_point bend = outward(from, nearest_axis(turns), 0.7f * run, 0.3f * (height - y));
    // In a clump close to the trunk, wood would only show through the leaves.
    bool is_twig = form->leaves && run < max_float(clump.radius, 2.2f) &&
                   y >= 0.75f * form->bare * growth->height &&
                   height - y < 2 * clump.half_height + 1;
    tree_grid_draw_limb(growth->grid,
                        (struct limb){from, bend, tip, 0.55f * trunk_radius_at(growth, y), 0.3f},
                        is_twig ? TREE_LEAVES : TREE_WOOD);
    if (form->leaves) {
        tree_grid_draw_clump(growth->grid, clump);
    }
}

// Covers any wood that would show from above.
static void hide_bare_wood(struct tree_grid *grid, int lowest) {
    for (int z = -grid->reach; z <= grid->reach; z++) {
        for (int x = -grid->reach; x <= grid->reach; x++) {
            int y = tree_grid_highest(grid, x, z);
            if (y > lowest && tree_grid_get(grid, x, y, z) == TREE_WOOD) {
                tree_grid_put(grid, x, y + 1, z, TREE_LEAVES);
            }
        }
    }
}

static void draw_clumps(struct tree_growth *growth) {
    const struct tree_form *form = growth->form;
    float radius = clamp_float(form->clump * growth->height, 1.4f, CLUMP_RADIUS_LIMIT);
    float half_height = max_float(radius * form->flat, 1.05f);
    float high = max_float(growth->height - 0.6f - half_height, 0);
    float low = min_float(form->bare * growth->height + 0.6f * half_height, high);
    float trunk_top = max_float(min_float(form->fork * growth->height, high - 0.5f), 0);
    draw_trunk(growth, trunk_top);

    // A trunk that forks below the crown has no leader: its top clump rests on the others.
    struct clump top = {trunk_at(growth, high), radius, half_height, form->ragged};
    if (form->fork >= form->bare || form->branches < 2) {
        draw_bough(growth, top, 0, 0, trunk_top);
    } else if (form->leaves) {
        tree_grid_draw_clump(growth->grid, top);
    }
    float turns = draw(growth, 0, 1);
    for (int i = 0; i < form->branches; i++) {
        float share = ((float)i + draw(growth, 0, 1)) / (float)form->branches;
        // The outline is an egg, widest a quarter of the way up.
        float from_widest = (share - 0.25f) / 0.9f;
        float run = max_float(growth->crown_radius - radius, 0) *
                    sqrtf(1 - from_widest * from_widest) * draw(growth, 0.75f, 1.1f);
        float size = draw(growth, 0.85f, 1.15f);
        turns += GOLDEN_TURN + draw(growth, -0.05f, 0.05f);
        struct tree_point axis = trunk_at(growth, mix_float(low, high, 0.9f * share));
        float heading = form->leaves ? turns : nearest_axis(turns); // a bare bough must be tidy
        struct clump clump = {outward(axis, heading, run, 0), radius * size, half_height * size,
                              form->ragged};
        clump.centre.y = floorf(clump.centre.y + 0.5f); // so that a flat clump has a whole layer
        draw_bough(growth, clump, turns, run, trunk_top);
    }
    if (form->leaves) {
        hide_bare_wood(growth->grid, (int)(0.85f * form->bare * growth->height));
    }
}

// ---- Tiers: a cone of drooping skirts.

struct tier {
    struct tree_point centre;
    float radius, thickness;
    float phase_cosine, phase_sine;
};

// cos(5 * angle + phase) of a direction, by raising it to the fifth power as a complex number.
static float lobe_at(const struct tier *tier, float cosine, float sine) {
    float real = tier->phase_cosine;
    float imaginary = tier->phase_sine;
    for (int i = 0; i < 5; i++) {
        float turned = real * cosine - imaginary * sine;
        imaginary = real * sine + imaginary * cosine;
        real = turned;
    }
    return real;
}

static void draw_tier(struct tree_growth *growth, const struct tier *tier) {
    const struct tree_form *form = growth->form;
    int reach = (int)(tier->radius * (1 + form->ragged)) + 1;
    int middle_x = round_to_int(tier->centre.x);
    int middle_z = round_to_int(tier->centre.z);
    for (int z = middle_z - reach; z <= middle_z + reach; z++) {
        for (int x = middle_x - reach; x <= middle_x + reach; x++) {
            float east = (float)x - tier->centre.x;
            float south = (float)z - tier->centre.z;
            float distance = max_float(sqrtf(east * east + south * south), 0.01f);
            float lobe = lobe_at(tier, east / distance, south / distance);
            float radius = max_float(tier->radius * (1 + form->ragged * lobe), 1.1f);
            if (distance > radius) {
                continue;
            }
            float level = tier->centre.y + form->rise * max_float(distance - 1.5f, 0);
            // A column also fills the level of the one inside it, so that they share a face.
            int inner = round_to_int(distance > 1.5f ? level - form->rise : level);
            int bottom = min_int(round_to_int(level), inner);
            int top =
                max_int(round_to_int(level + tier->thickness * (1 - distance / radius)), inner);
            for (int y = max_int(bottom, 1); y <= top; y++) {
                tree_grid_put(growth->grid, x, y, z, TREE_LEAVES);
            }
        }
    }
}

static void draw_tiers(struct tree_growth *growth) {
    const struct tree_form *form = growth->form;
    float top = growth->height - 1;
    float trunk_top = max_float(top - (form->leaves ? 2 + 0.17f * top : 0), 0);
    draw_trunk(growth, trunk_top);
    tree_grid_draw_limb(growth->grid,
                        straight(trunk_at(growth, trunk_top), trunk_at(growth, top), 0, 0),
                        TREE_LEAVES);
    float low = form->bare * growth->height * draw(growth, 0.8f, 1.2f) + 0.5f;
    float high = max_float(top - 2, 1);
    float gap = max_float((high - low) / (float)max_int(form->branches - 1, 1), 2);
    int count = min_int(1 + (int)max_float((high - low) / gap + 0.3f, 0), form->branches);
    for (int i = 0; i < count; i++) {
        float share = count > 1 ? (float)i / (float)(count - 1) : 0.5f;
        float phase = draw(growth, 0, 1);
        float size = draw(growth, 0.88f, 1.08f);
        struct tier tier = {trunk_at(growth, floorf(high - (float)i * gap + 0.5f)),
                            mix_float(0.9f, max_float(growth->crown_radius, 1.6f), share) * size,
                            0.9f * gap, cos_turns(phase), sin_turns(phase)};
        draw_tier(growth, &tier);
    }
}

// ---- Fronds: arches from the top of the trunk.

static void draw_fronds(struct tree_growth *growth) {
    const struct tree_form *form = growth->form;
    float length = max_float(growth->crown_radius, 2.5f);
    float trunk_top = floorf(max_float(growth->height - 2 - 0.4f * length * form->rise, 0));
    draw_trunk(growth, trunk_top);
    struct tree_point heart = trunk_at(growth, trunk_top);
    heart = (struct tree_point){floorf(heart.x + 0.5f), trunk_top + 1, floorf(heart.z + 0.5f)};
    // Fronds that follow the grid's axes and diagonals stay slender.
    float start = (float)random_below(&growth->random, 8) / 8;
    for (int i = 0; i < form->branches; i++) {
        float turns = start + ((float)i + draw(growth, -0.12f, 0.12f)) / (float)form->branches;
        float run = length * draw(growth, 0.85f, 1.1f);
        // Young fronds stand up, and old ones between them hang.
        float youth = i % 2 ? draw(growth, 0.2f, 0.5f) : draw(growth, 0.8f, 1.1f);
        struct tree_point bend = outward(heart, turns, 0.65f * run, run * form->rise * youth);
        struct tree_point tip = outward(heart, turns, run, run * (0.55f * youth - 0.7f));
        tree_grid_draw_limb(growth->grid, (struct limb){heart, bend, tip, 0, 0}, TREE_LEAVES);
    }
}

// ---- Arms: a candelabrum of bare stems.

static void draw_arms(struct tree_growth *growth) {
    const struct tree_form *form = growth->form;
    float top = growth->height - 1;
    draw_trunk(growth, top);
    int count = growth->height < 4 ? 0 : (form->branches + 1) / 2;
    count += random_below(&growth->random, count ? form->branches - count + 1 : 1);
    int first = random_below(&growth->random, 4);
    for (int i = 0; i < count; i++) {
        static const int sides[] = {0, 2, 1, 3}; // opposite pairs first
        float turns = (float)(first + sides[i % 4]) / 4;
        float y = floorf(max_float(growth->height * (form->bare + draw(growth, 0, 0.3f)), 1));
        float run = floorf(max_float(growth->crown_radius * draw(growth, 0.7f, 1), 2) +
                           floorf(growth->foot_radius));
        float climb = max_float((top - y) * draw(growth, 0.45f, 0.85f), 1);
        struct tree_point shoulder = trunk_at(growth, y);
        struct tree_point elbow = outward(shoulder, turns, run, 0);
        float radius = 0.7f * growth->foot_radius;
        tree_grid_draw_limb(growth->grid, straight(shoulder, elbow, radius, radius), TREE_WOOD);
        tree_grid_draw_limb(
            growth->grid, straight(elbow, outward(elbow, 0, 0, climb), radius, radius), TREE_WOOD);
    }
}

// ---- Hanging strands.

static void hang_strand(struct tree_growth *growth, int x, int z) {
    struct tree_grid *grid = growth->grid;
    int y = 0;
    while (y < grid->height && !tree_grid_get(grid, x, y, z)) {
        y++;
    }
    if (tree_grid_get(grid, x, y, z) != TREE_LEAVES) {
        return;
    }
    float length = growth->form->hang * growth->height * draw(growth, 0.35f, 1);
    for (int below = max_int(y - round_to_int(length), 1); below < y; below++) {
        tree_grid_put(grid, x, below, z, TREE_LEAVES);
    }
}

// Only from the crown's outer half, and never side by side, or they would make a wall.
static void hang_strands(struct tree_growth *growth) {
    int reach = growth->grid->reach;
    struct tree_point axis = trunk_at(growth, 0.7f * growth->height);
    float inner = 0.55f * growth->crown_radius;
    for (int z = -reach; z <= reach; z++) {
        for (int x = -reach + abs(z + reach) % 2; x <= reach; x += 2) {
            float east = (float)x - axis.x;
            float south = (float)z - axis.z;
            if (east * east + south * south > inner * inner &&
                draw(growth, 0, 1) < growth->form->strands) {
                hang_strand(growth, x, z);
            }
        }
    }
}

int growth_reach(const struct tree_form *form, int height) {
    float spread = max_float(form->width / 2, form->clump) * (1.15f + form->ragged) + form->lean;
    float base = form->roots + form->trunk / 2 + form->lean / 2;
    int reach = 1 + (int)max_float(max_float(spread, base) * (float)height, 2.5f);
    return min_int(reach, (int)(1.75f * CROWN_RADIUS_LIMIT + form->lean * (float)height));
}

bool growth_draw(const struct tree_form *form, int height, uint64_t salt, struct tree_grid *grid,
                 struct arena *scratch) {
    if (!tree_grid_create(grid, growth_reach(form, height), height + 1, salt, scratch)) {
        return false;
    }
    struct tree_growth growth = {form, grid, {hash_mix(salt)}, .height = (float)height};
    growth.crown_radius = min_float(form->width / 2 * growth.height, CROWN_RADIUS_LIMIT) *
                          draw(&growth, 0.88f, 1.05f);
    growth.foot_radius = min_float(form->trunk / 2 * growth.height, FOOT_RADIUS_LIMIT);
    // A trunk that is an even number of blocks wide stands on the corner between four cells.
    if (growth.foot_radius > 0.8f && round_to_int(2 * growth.foot_radius) % 2 == 0) {
        growth.foot = (struct tree_point){0.49f, 0, 0.49f};
    }
    // A thin trunk that leans along x alone has half the kinks. Turning it later gives the rest.
    float lean = form->lean * growth.height * draw(&growth, 0.45f, 1);
    float heading = growth.foot_radius > 0.8f ? draw(&growth, 0, 1) : 0;
    growth.lean = outward((struct tree_point){0}, heading, lean, 0);

    static void (*const crowns[])(struct tree_growth *) = {[CROWN_CLUMPS] = draw_clumps,
                                                           [CROWN_TIERS] = draw_tiers,
                                                           [CROWN_FRONDS] = draw_fronds,
                                                           [CROWN_ARMS] = draw_arms};
    crowns[form->crown](&growth);
    draw_roots(&growth);
    if (form->hang > 0) {
        hang_strands(&growth);
    }
    return tree_grid_prune(grid, scratch);
}
