// Reading values out of a recipe's YAML.
//
// An entry is a place in the document, which may be absent. Reading an absent entry gives the
// fallback. The first mistake is recorded with its place, and from then on every entry is absent
// and every list is empty, so a section reads straight through and checks `entry_ok` only before
// it relies on a result. Keys that nobody asked for are reported at the end, with the nearest key
// that was asked for: so ask for every key that is allowed, every time.
#ifndef TERRANE_RECIPE_ENTRY_H
#define TERRANE_RECIPE_ENTRY_H

#include "recipe/document.h"
#include "recipe/name_table.h"
#include "recipe/recipe.h"

// What a small file can expand to is limited over the whole recipe, and counted at each use.
enum total {
    TOTAL_FILE_BYTES,
    TOTAL_IMAGE_PIXELS,
    TOTAL_TEXTURE_PIXELS,
    TOTAL_VOXELS,
    TOTAL_MODEL_CELLS,
    TOTAL_COUNT
};

struct reader {
    struct recipe *recipe;
    struct arena *arena; // lives as long as the recipe
    struct file_source *files;
    struct name_table block_names;
    struct waiting_texture *waiting_textures;
    size_t totals[TOTAL_COUNT];
    trn_recipe_listener listener;
    trn_error *error;
    bool failed;
};

struct entry {
    struct reader *reader;
    struct node *node; // NULL if absent
};

static inline bool entry_ok(struct entry entry) {
    return !entry.reader->failed;
}

static inline bool entry_exists(struct entry entry) {
    return entry.node && entry_ok(entry);
}

bool entry_is_mapping(struct entry entry);
bool entry_is_list(struct entry entry);

// Records a mistake at the entry's value, or at its key.
PRINTF_LIKE(2, 3) void entry_fail(struct entry entry, const char *format, ...);
PRINTF_LIKE(2, 3) void entry_fail_at_key(struct entry entry, const char *format, ...);

// Records the outcome of a call that was given the reader's error.
static inline bool entry_note(struct entry entry, bool succeeded) {
    entry.reader->failed |= !succeeded;
    return succeeded;
}

// Records the failure of a call that had an error of its own: a lack of memory as it is, and
// anything else as a mistake at the entry.
void entry_fail_with(struct entry entry, const trn_error *cause);

// Adds to one of the totals. False, and a mistake at the entry, if that passes its limit.
bool entry_add_to_total(struct entry entry, enum total total, size_t amount);
size_t reader_room_in_total(const struct reader *reader, enum total total);

// Zeroed memory that lives with the recipe. NULL, and a recorded failure, when there is none.
void *entry_allocate(struct entry entry, size_t count, size_t item_bytes);
#define ENTRY_NEW(entry, type, count) ((type *)entry_allocate(entry, (size_t)(count), sizeof(type)))

// ---- Mappings with fixed keys.

struct entry entry_key(struct entry mapping, const char *key);
// Absent only if the mapping is, or after a mistake.
struct entry entry_required(struct entry mapping, const char *key);

// Records a mistake for the first key, at any depth, that nobody asked for.
void entry_check_keys(struct entry entry);

// ---- Lists, and mappings whose keys are the user's own names.

// How many items there are, up to `limit`. Where a list is wanted, one value is a list of one.
int entry_list(struct entry list, int limit);
struct entry entry_item(struct entry list, int index);
int entry_members(struct entry mapping, int limit);
struct entry entry_member(struct entry mapping, int index);
// The key that an entry stands under, and that key as a text entry of its own.
const char *entry_name(struct entry entry);
struct entry entry_name_entry(struct entry entry);

// ---- Values. A number may be any constant expression, such as `2 * relief`.

const char *entry_text(struct entry entry, const char *fallback);
bool entry_flag(struct entry entry, bool fallback);
float entry_number(struct entry entry, float fallback, float low, float high);
double entry_double(struct entry entry, double fallback, double low, double high);
int entry_integer(struct entry entry, int fallback, int low, int high);
// `[x, z, width, depth]`, with sides of at least `least_side`. The box is one block high.
trn_box entry_area(struct entry entry, int corner_limit, int least_side, int side_limit);
// `[from, to]`, or one number for both.
struct range entry_range(struct entry entry, struct range fallback, float low, float high);
// The index of one of `choices`, which end with NULL.
int entry_choice(struct entry entry, int fallback, const char *const *choices);
// 5a8f3c, "#5a8f3c" or [90, 143, 60].
trn_color entry_color(struct entry entry, trn_color fallback);

// What an expression may depend on beyond x and z.
enum field_uses { USES_POSITION = 0, USES_INPUTS = 1, USES_Y = 2 };

// Records a mistake at the entry if the field depends on more than `uses` allows.
void entry_check_uses(struct entry entry, field_id field, int uses);

// An expression. When absent, the constant `fallback`. Usable only while `entry_ok`.
field_id entry_field(struct entry entry, float fallback, int uses);

// The index of the item that an entry names, in an array of `count` structs that begin with a
// `const char *name`. `what` is a word such as "biome". Gives -1 when absent or unknown.
int entry_lookup(struct entry entry, const char *what, const void *items, int count,
                 size_t item_bytes);
trn_block entry_block(struct entry entry, trn_block fallback);
// A block that holds water back and can be stood on, or one that is a liquid. Air when absent.
trn_block entry_firm_block(struct entry entry);
trn_block entry_liquid(struct entry entry);
// A list of biomes' names. When absent, every biome.
struct biome_set entry_biomes(struct entry entry);

// A salt from the seed and the entry's path in the document.
uint64_t entry_salt(struct entry entry);

// The file that an entry names: one that the host gave, `builtin:NAME` from `builtins` (see
// base/embedded.h; may be NULL), or one in the recipe's folder.
// The same name gives the same pointer. NULL when absent or after a mistake. Each call counts the
// file's bytes, since each is followed by decoding them.
const trn_file *entry_file(struct entry entry, const trn_file *builtins);

#endif
