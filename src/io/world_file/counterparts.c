#include "io/world_file/counterparts.h"

#include "base/error.h"
#include "io/world_file/codec.h"

#include <stdio.h>
#include <string.h>
#include <terrane/shapes.h>

static trn_block find_named(const trn_world *world, const char *name) {
    trn_block block;
    return trn_world_block_named(world, name, &block, NULL) ? block : NO_COUNTERPART;
}

static bool find_namesake(const trn_world *old, trn_block block, const trn_world *new_world,
                          struct counterpart *counterpart, struct arena *arena) {
    const char *name = codec_saved_name(old, block, arena);
    if (!name) {
        return false;
    }
    trn_block found = find_named(new_world, name);
    // A block that has lost its states can still stand for its default one.
    if (found == NO_COUNTERPART) {
        found = find_named(new_world, trn_world_block_info(old, block)->name);
    }
    const char *new_name = found == NO_COUNTERPART ? "" : codec_saved_name(new_world, found, arena);
    *counterpart = (struct counterpart){
        found, found, new_name && strcmp(name, new_name) == 0 ? found : NO_COUNTERPART};
    return new_name != NULL;
}

// Gives `block` each of the old block's properties that it can have.
static trn_block carry_state(const trn_block_info *old, const trn_world *new_world,
                             trn_block block) {
    for (uint32_t i = 0; i < old->property_count; i++) {
        char change[256];
        snprintf(change, sizeof change, "%s=%s", old->properties[i].name, old->properties[i].value);
        trn_block changed;
        block = trn_world_block_with(new_world, block, change, &changed, NULL) ? changed : block;
    }
    return block;
}

static bool find_mapped(const trn_world *world, const char *which, const char *name,
                        trn_block *block, trn_error *error) {
    trn_error cause;
    return trn_world_block_named(world, name ? name : "", block, &cause) ||
           error_set(error, TRN_BAD_ARGUMENT, "cannot map blocks: in the %s recipe, %s", which,
                     cause.message);
}

// Otherwise the name is that of one state.
static bool names_all_states(const trn_world *world, trn_block block, const char *name) {
    trn_block usual = trn_world_block_info(world, block)->default_state;
    return strcmp(trn_world_block_info(world, usual)->name, name) == 0;
}

static bool apply_mapping(const trn_world *old, const trn_world *new_world,
                          trn_block_mapping mapping, bool is_turn_of_states,
                          struct counterpart *counterparts, trn_error *error) {
    trn_block from, to;
    if (!find_mapped(old, "old", mapping.from, &from, error) ||
        !find_mapped(new_world, "new", mapping.to, &to, error)) {
        return false;
    }
    bool is_one_state = !names_all_states(old, from, mapping.from);
    if (is_one_state != is_turn_of_states) {
        return true;
    }
    bool keeps_state = names_all_states(new_world, to, mapping.to);
    for (size_t block = 0; block < trn_world_describe(old)->block_count; block++) {
        const trn_block_info *info = trn_world_block_info(old, (trn_block)block);
        if ((is_one_state ? block : info->default_state) == from) {
            counterparts[block].chosen = keeps_state ? carry_state(info, new_world, to) : to;
        }
    }
    return true;
}

const struct counterpart *counterparts_find(const trn_world *old, const trn_world *new_world,
                                            const trn_upgrade *upgrade, struct arena *arena,
                                            trn_error *error) {
    size_t count = trn_world_describe(old)->block_count;
    struct counterpart *counterparts = ARENA_NEW(arena, struct counterpart, count);
    for (size_t block = 0; block < count; block++) {
        if (!counterparts ||
            !find_namesake(old, (trn_block)block, new_world, &counterparts[block], arena)) {
            error_out_of_memory(error);
            return NULL;
        }
    }
    // Mappings of single states come second, so that they overrule those of whole blocks.
    for (int turn = 0; turn < 2; turn++) {
        for (size_t i = 0; i < upgrade->mapping_count; i++) {
            if (!apply_mapping(old, new_world, upgrade->mappings[i], turn == 1, counterparts,
                               error)) {
                return NULL;
            }
        }
    }
    return counterparts;
}
