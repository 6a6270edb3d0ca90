#include "play/builder.h"

#include "view/errors.h"

#include <terrane/materials.h>

static const trn_block_info *info_of(const struct builder *builder, trn_block block) {
    return trn_world_block_info(builder->world, block);
}

static bool collides(const struct builder *builder, trn_block block) {
    trn_block_class block_class = info_of(builder, block)->block_class;
    return block_class == TRN_CLASS_SOLID || block_class == TRN_CLASS_CLEAR;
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

static bool change(struct builder *builder, trn_position position, trn_block block,
                   trn_error *error) {
    struct deed deed = {.position = position};
    if (!read_block(builder, position, &deed.before, error) ||
        !read_stalk(builder, position, 1, &deed.above, error) ||
        !read_stalk(builder, position, -1, &deed.below, error)) {
        return false;
    }
    if (deed.before == block) {
        return true;
    }
    if (!trn_world_set(builder->world, position, block, error)) {
        return false;
    }
    builder->deeds[builder->next_deed] = deed;
    builder->next_deed = (builder->next_deed + 1) % UNDO_LIMIT;
    builder->deed_count += builder->deed_count < UNDO_LIMIT;
    return true;
}

// Still water above or beside a hole fills it, so that digging a sea bed leaves no bubbles.
bool builder_remove(struct builder *builder, trn_error *error) {
    if (!builder->aim.is_found) {
        return true;
    }
    const trn_position sides[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    size_t side_count = is_plant(builder, builder->aim.block) ? 0 : sizeof sides / sizeof *sides;
    trn_block left = info_of(builder, builder->aim.block)->liquid;
    for (size_t i = 0; i < side_count && !left; i++) {
        trn_block neighbour;
        if (!read_block(builder, offset(builder->aim.position, sides[i]), &neighbour, error)) {
            return false;
        }
        left = info_of(builder, neighbour)->is_falling ? 0 : info_of(builder, neighbour)->liquid;
    }
    return change(builder, builder->aim.position, left, error);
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

bool builder_place(struct builder *builder, const struct player *player, trn_error *error) {
    trn_block block = builder->bar[builder->slot];
    const trn_hit *aim = &builder->aim;
    if (!aim->is_found || !block) {
        return true;
    }
    // A block takes a plant's place, but a plant can be stacked on its own kind.
    bool replaces = is_plant(builder, aim->block) && aim->block != block;
    trn_position position = replaces ? aim->position : offset(aim->position, aim->normal);
    if (collides(builder, block) && trn_body_overlaps(&player->body, position)) {
        return refuse(error, "You are in the way");
    }
    return (!is_plant(builder, block) || check_planting(builder, position, block, error)) &&
           change(builder, position, block, error);
}

bool builder_undo(struct builder *builder, const struct player *player, trn_error *error) {
    if (builder->deed_count == 0) {
        return refuse(error, "Nothing to undo");
    }
    int newest = (builder->next_deed + UNDO_LIMIT - 1) % UNDO_LIMIT;
    const struct deed *deed = &builder->deeds[newest];
    if (collides(builder, deed->before) && trn_body_overlaps(&player->body, deed->position)) {
        return refuse(error, "You are in the way");
    }
    if (!trn_world_set(builder->world, deed->position, deed->before, error) ||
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
