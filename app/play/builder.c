#include "play/builder.h"

#include "play/placing.h"
#include "view/errors.h"

#include <terrane/materials.h>

static const trn_block_info *info_of(const struct builder *builder, trn_block block) {
    return trn_world_block_info(builder->world, block);
}

static bool is_plant(const struct builder *builder, trn_block block) {
    return info_of(builder, block)->block_class == TRN_CLASS_PLANT;
}

static trn_position offset(trn_position position, trn_position by) {
    return (trn_position){position.x + by.x, position.y + by.y, position.z + by.z};
}

static bool refuse(trn_error *error, const char *reason) {
    return view_fail(error, TRN_BAD_ARGUMENT, "%s", reason);
}

// Beyond the world's limits there is air.
static bool read_block(const struct builder *builder, trn_position position, trn_block *block,
                       trn_error *error) {
    *block = 0;
    return trn_world_get(builder->world, position, block, error) ||
           error->status == TRN_BEYOND_LIMIT;
}

void builder_start(struct builder *builder, trn_world *world) {
    *builder = (struct builder){.world = world, .aim.size = sizeof(trn_hit)};
    size_t block_count = trn_world_describe(world)->block_count;
    for (size_t block = 1; block < block_count && builder->choice_count < CHOICE_LIMIT; block++) {
        if (info_of(builder, (trn_block)block)->default_state == block) {
            builder->choices[builder->choice_count++] = (trn_block)block;
        }
    }
    int filled = 0;
    for (trn_block_class wanted = TRN_CLASS_SOLID; wanted <= TRN_CLASS_LIQUID; wanted++) {
        for (int i = 0; i < builder->choice_count && filled < BAR_SLOTS; i++) {
            if (info_of(builder, builder->choices[i])->block_class == wanted) {
                builder->bar[filled++] = builder->choices[i];
            }
        }
    }
}

bool builder_aim(struct builder *builder, const struct player *player, trn_error *error) {
    trn_ray ray = {.size = sizeof ray,
                   .origin = player_eyes(player),
                   .direction = player_gaze(player),
                   .reach = ARM_REACH,
                   .classes = 1 << TRN_CLASS_SOLID | 1 << TRN_CLASS_CLEAR | 1 << TRN_CLASS_PLANT};
    if (!trn_world_raycast(builder->world, &ray, &builder->aim, error)) {
        builder->aim.is_found = false;
        return false;
    }
    return true;
}

// `way` is 1 for upward and -1 for downward.
static bool read_stalk(const struct builder *builder, trn_position position, int way,
                       struct stalk *stalk, trn_error *error) {
    for (stalk->length = 0; stalk->length < STALK_LIMIT; stalk->length++) {
        position.y += way;
        if (!read_block(builder, position, &stalk->blocks[stalk->length], error)) {
            return false;
        }
        if (!is_plant(builder, stalk->blocks[stalk->length])) {
            break;
        }
    }
    return true;
}

static bool restore_stalk(const struct builder *builder, trn_position position, int way,
                          const struct stalk *stalk, trn_error *error) {
    for (int i = 0; i < stalk->length; i++) {
        position.y += way;
        if (!trn_world_set(builder->world, position, stalk->blocks[i], error)) {
            return false;
        }
    }
    return true;
}

static bool is_free(const struct builder *builder, trn_block block) {
    return !info_of(builder, block)->boxes;
}

// Adds a block that changes together with the deed's own, and notes what was there.
static bool add_companion(const struct builder *builder, struct deed *deed, trn_position position,
                          trn_block block, trn_error *error) {
    struct companion *companion = &deed->companions[deed->companion_count++];
    *companion = (struct companion){position, .after = block};
    return read_block(builder, position, &companion->before, error);
}

// The other part of a door goes with the part that is replaced, and a torch with its wall.
static bool add_dependents(const struct builder *builder, struct deed *deed, trn_error *error) {
    const trn_position sides[] = {{0, 1, 0},  {0, -1, 0}, {1, 0, 0},
                                  {-1, 0, 0}, {0, 0, 1},  {0, 0, -1}};
    trn_block other;
    int rise = placing_other_part(builder->world, deed->before, &other);
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        trn_position at = offset(deed->position, sides[i]), step;
        trn_block there;
        if (!read_block(builder, at, &there, error)) {
            return false;
        }
        bool is_fixed_here = placing_mount(builder->world, there, &step) && step.x == -sides[i].x &&
                             step.y == -sides[i].y && step.z == -sides[i].z;
        if ((is_fixed_here || (rise && rise == sides[i].y && there == other)) &&
            !add_companion(builder, deed, at, 0, error)) {
            return false;
        }
    }
    return true;
}

static bool add_other_part(const struct builder *builder, struct deed *deed, trn_block block,
                           trn_error *error) {
    trn_block other;
    int rise = placing_other_part(builder->world, block, &other);
    return !rise || (add_companion(builder, deed, offset(deed->position, (trn_position){.y = rise}),
                                   other, error) &&
                     (is_free(builder, deed->companions[0].before) ||
                      refuse(error, "There is no room for that")));
}

// Sets the deed's blocks as they are after it, or as they were before. A door's parts are set in
// one edit, so that no save can hold half of it.
static bool set_blocks(const struct builder *builder, const struct deed *deed, bool is_undone,
                       const struct player *player, trn_error *error) {
    trn_block_change changes[1 + COMPANION_LIMIT] = {
        {deed->position, is_undone ? deed->before : deed->after}};
    size_t count = 1;
    for (const struct companion *other = deed->companions; count <= (size_t)deed->companion_count;
         other++) {
        changes[count++] =
            (trn_block_change){other->position, is_undone ? other->before : other->after};
    }
    for (size_t i = 0; player && i < count; i++) {
        if (placing_overlaps(builder->world, changes[i].block, changes[i].position,
                             &player->body)) {
            return refuse(error, "You are in the way");
        }
    }
    trn_box column = {deed->position.x, deed->position.y, deed->position.z, 1, 1, 1};
    trn_block stack[3] = {[1] = changes[0].block}; // below, its own, above
    for (size_t i = 1; i < count; i++) {
        int64_t rise = changes[i].position.y - deed->position.y;
        if (rise) {
            stack[1 + rise] = changes[i].block;
            column.y -= rise < 0;
            column.height++;
        } else if (!trn_world_set(builder->world, changes[i].position, changes[i].block, error)) {
            return false;
        }
    }
    return trn_world_write(builder->world, &column, stack + 1 + (column.y - deed->position.y),
                           error);
}

// `player` is NULL where nothing is placed that could be in their way.
static bool change(struct builder *builder, trn_position position, trn_block block,
                   const struct player *player, trn_error *error) {
    struct deed deed = {.position = position, .after = block};
    if (!read_block(builder, position, &deed.before, error) ||
        !read_stalk(builder, position, 1, &deed.above, error) ||
        !read_stalk(builder, position, -1, &deed.below, error)) {
        return false;
    }
    if (deed.before == block) {
        return true;
    }
    if (!(is_free(builder, block) ? add_dependents(builder, &deed, error)
                                  : add_other_part(builder, &deed, block, error)) ||
        !set_blocks(builder, &deed, false, player, error)) {
        return false;
    }
    builder->deeds[builder->next_deed] = deed;
    builder->next_deed = (builder->next_deed + 1) % UNDO_LIMIT;
    builder->deed_count += builder->deed_count < UNDO_LIMIT;
    return true;
}

bool builder_remove(struct builder *builder, trn_error *error) {
    if (!builder->aim.is_found) {
        return true;
    }
    trn_block left = info_of(builder, builder->aim.block)->liquid;
    return change(builder, builder->aim.position, left, NULL, error);
}

static bool check_planting(const struct builder *builder, trn_position position, trn_block plant,
                           trn_error *error) {
    bool hangs = trn_world_material(builder->world, plant)->shape == TRN_SHAPE_HANGING;
    trn_block there, support;
    if (!read_block(builder, position, &there, error) ||
        !read_block(builder, offset(position, (trn_position){.y = hangs ? 1 : -1}), &support,
                    error)) {
        return false;
    }
    if (info_of(builder, there)->liquid != info_of(builder, plant)->liquid) {
        return refuse(error, info_of(builder, plant)->liquid ? "That plant grows under water"
                                                             : "That plant grows on dry land");
    }
    return support != 0 || refuse(error, hangs ? "That plant needs something to hang from"
                                               : "A plant needs something to stand on");
}

static bool check_mount(const struct builder *builder, trn_position position, trn_block block,
                        trn_error *error) {
    trn_position step;
    trn_block support;
    if (!placing_mount(builder->world, block, &step)) {
        return true;
    }
    if (!read_block(builder, offset(position, step), &support, error)) {
        return false;
    }
    int face = step.y   ? TRN_FACE_POSITIVE_Y
               : step.x ? TRN_FACE_NEGATIVE_X + (step.x < 0)
                        : TRN_FACE_NEGATIVE_Z + (step.z < 0);
    const trn_block_info *info = info_of(builder, support);
    return info->is_cube || info->closed_faces >> face & 1 || (step.y && info->joins) ||
           refuse(error, "That needs a floor or a wall");
}

bool builder_place(struct builder *builder, const struct player *player, trn_error *error) {
    trn_block block = builder->bar[builder->slot];
    const trn_hit *aim = &builder->aim;
    if (!aim->is_found || !block) {
        return true;
    }
    trn_block doubled = placing_doubled(builder->world, block, aim), there;
    if (doubled) {
        return change(builder, aim->position, doubled, player, error);
    }
    // A block takes a plant's place, but a plant can be stacked on its own kind.
    bool replaces = is_plant(builder, aim->block) && aim->block != block;
    trn_position position = replaces ? aim->position : offset(aim->position, aim->normal);
    if (!read_block(builder, position, &there, error)) {
        return false;
    }
    // The ray may have passed through the gaps of a shape.
    if (!is_free(builder, there)) {
        return refuse(error, "There is no room for that");
    }
    block = placing_state(builder->world, block, player, aim, position,
                          replaces ? (trn_position){.y = 1} : aim->normal);
    return (!is_plant(builder, block) || check_planting(builder, position, block, error)) &&
           check_mount(builder, position, block, error) &&
           change(builder, position, block, player, error);
}

trn_bounds builder_aimed_bounds(const struct builder *builder) {
    const trn_block_info *info = info_of(builder, builder->aim.block);
    trn_shape_box all =
        info->box_count
            ? info->boxes[0]
            : (trn_shape_box){.high = {TRN_SHAPE_STEPS, TRN_SHAPE_STEPS, TRN_SHAPE_STEPS}};
    for (uint32_t i = 1; i < info->box_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const trn_shape_box *box = &info->boxes[i];
            all.low[axis] = box->low[axis] < all.low[axis] ? box->low[axis] : all.low[axis];
            all.high[axis] = box->high[axis] > all.high[axis] ? box->high[axis] : all.high[axis];
        }
    }
    const double step = 1.0 / TRN_SHAPE_STEPS;
    trn_position at = builder->aim.position;
    double x = (double)at.x, y = (double)at.y, z = (double)at.z;
    return (trn_bounds){{x + all.low[0] * step, y + all.low[1] * step, z + all.low[2] * step},
                        {x + all.high[0] * step, y + all.high[1] * step, z + all.high[2] * step}};
}

bool builder_aims_at_door(const struct builder *builder) {
    return builder->aim.is_found && placing_swung(builder->world, builder->aim.block);
}

bool builder_swing(struct builder *builder, const struct player *player, trn_error *error) {
    const trn_hit *aim = &builder->aim;
    struct deed deed = {aim->position, .after = placing_swung(builder->world, aim->block)};
    trn_block other;
    int rise = placing_other_part(builder->world, aim->block, &other);
    if (rise && !add_companion(builder, &deed, offset(aim->position, (trn_position){.y = rise}),
                               placing_swung(builder->world, other), error)) {
        return false;
    }
    deed.companion_count = rise && deed.companions[0].before == other;
    return set_blocks(builder, &deed, false, player, error);
}

bool builder_undo(struct builder *builder, const struct player *player, trn_error *error) {
    if (builder->deed_count == 0) {
        return refuse(error, "Nothing to undo");
    }
    int newest = (builder->next_deed + UNDO_LIMIT - 1) % UNDO_LIMIT;
    const struct deed *deed = &builder->deeds[newest];
    if (!set_blocks(builder, deed, true, player, error) ||
        !restore_stalk(builder, deed->position, 1, &deed->above, error) ||
        !restore_stalk(builder, deed->position, -1, &deed->below, error)) {
        return false;
    }
    builder->next_deed = newest;
    builder->deed_count--;
    return true;
}

void builder_pick(struct builder *builder) {
    if (!builder->aim.is_found) {
        return;
    }
    trn_block block = info_of(builder, builder->aim.block)->default_state;
    for (int slot = 0; slot < BAR_SLOTS && builder->bar[builder->slot] != block; slot++) {
        if (builder->bar[slot] == block) {
            builder->slot = slot;
        }
    }
    builder->bar[builder->slot] = block;
}

void builder_scroll(struct builder *builder, int slots) {
    builder->slot = (builder->slot + slots % BAR_SLOTS + BAR_SLOTS) % BAR_SLOTS;
}

void builder_cycle(struct builder *builder, int places) {
    int count = builder->choice_count, index = builder_choice(builder) + places;
    builder->bar[builder->slot] = builder->choices[(index % count + count) % count];
}

int builder_choice(const struct builder *builder) {
    for (int i = 0; i < builder->choice_count; i++) {
        if (builder->choices[i] == builder->bar[builder->slot]) {
            return i;
        }
    }
    return -1;
}
