// A fingerprint is one 64-bit hash for each thing that decides a world's land, lowest byte first.
#include "base/error.h"
#include "base/hash.h"
#include "recipe/keys.h"
#include "world/world.h"

#include <string.h>
#include <terrane/sync.h>

enum fingerprint_part { GENERATOR, RECIPE, FILES, PARAMETERS, SEED, PART_COUNT };
_Static_assert(PART_COUNT * sizeof(uint64_t) == TRN_FINGERPRINT_BYTES, "one hash for each part");

// The parsed document has no comments, quotes or indentation left. The order of the format's own
// keys means nothing, while that of the user's names gives blocks their ids.
static uint64_t hash_node(const trn_key *key, const struct node *node) {
    if (node->kind == NODE_TEXT) {
        return hash_text(NODE_TEXT, node->source.text);
    }
    bool is_unordered = key && key->type == TRN_KEY_MAPPING && node->kind == NODE_MAPPING;
    uint64_t hash = node->child_count > 0 ? node->kind : NODE_EMPTY;
    for (int i = 0; i < node->child_count; i++) {
        const struct node *child = node->children[i];
        uint64_t of_child = hash_node(key_of_child(key, child), child);
        of_child = child->key ? hash_text(of_child, child->key->source.text) : of_child;
        hash = is_unordered ? hash + of_child : hash_combine(hash, of_child);
    }
    return hash_mix(hash);
}

static uint64_t read_word(const uint8_t *bytes, size_t count) {
    uint64_t word = 0;
    for (size_t i = 0; i < count && i < sizeof word; i++) {
        word |= (uint64_t)bytes[i] << 8 * i;
    }
    return word;
}

// Files and parameters are summed, since a world file may give them back in another order.
static uint64_t hash_files(const trn_world_info *info) {
    uint64_t sum = 0;
    for (const trn_file *file = info->files; file && file < info->files + info->file_count;
         file++) {
        uint64_t hash = hash_text(file->byte_count, file->name);
        for (size_t i = 0; i < file->byte_count; i += sizeof hash) {
            hash = hash_combine(hash,
                                read_word((const uint8_t *)file->bytes + i, file->byte_count - i));
        }
        sum += hash;
    }
    return sum;
}

static uint64_t hash_parameters(const trn_world_info *info) {
    uint64_t sum = 0;
    for (size_t i = 0; i < info->setting_count; i++) {
        double value = info->settings[i].value == 0 ? 0 : info->settings[i].value; // -0 is 0
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        sum += hash_text(bits, info->settings[i].name);
    }
    return sum;
}

void trn_world_fingerprint(const trn_world *world, uint8_t *fingerprint) {
    const trn_decorator *decorator = &world->generator.decorator;
    uint64_t decoration = decorator->decorate ? hash_combine(1, decorator->version) : 0;
    const uint64_t parts[PART_COUNT] = {
        [GENERATOR] = hash_text(decoration, trn_version()),
        [RECIPE] = hash_node(trn_recipe_keys(), world->generator.recipe->document),
        [FILES] = hash_files(&world->info),
        [PARAMETERS] = hash_parameters(&world->info),
        [SEED] = hash_mix(world->info.seed),
    };
    for (int i = 0; i < TRN_FINGERPRINT_BYTES; i++) {
        fingerprint[i] = (uint8_t)(parts[i / 8] >> 8 * (i % 8));
    }
}

bool trn_world_check_fingerprint(const trn_world *world, const void *bytes, size_t byte_count,
                                 trn_error *error) {
    static const char *const differences[PART_COUNT] = {
        [GENERATOR] = "another version of Terrane, or another decorator",
        [RECIPE] = "another recipe",
        [FILES] = "other models or images",
        [PARAMETERS] = "other values for the recipe's parameters",
        [SEED] = "another seed",
    };
    if (byte_count != TRN_FINGERPRINT_BYTES) {
        return error_set(error, TRN_MISMATCH, "the peer's fingerprint has %zu bytes, and not %d",
                         byte_count, TRN_FINGERPRINT_BYTES);
    }
    uint8_t ours[TRN_FINGERPRINT_BYTES];
    trn_world_fingerprint(world, ours);
    for (int i = 0; i < TRN_FINGERPRINT_BYTES; i++) {
        if (ours[i] != ((const uint8_t *)bytes)[i]) {
            return error_set(error, TRN_MISMATCH, "the peer has %s", differences[i / 8]);
        }
    }
    return true;
}
