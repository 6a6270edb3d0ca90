// Moving a world file to a new recipe.
//
// A file holds whole chunks, so a player's edits are the blocks in which a saved chunk differs from
// what the old recipe generates. An upgrade lays those over what the new recipe generates. It goes
// through the chunks twice: once to judge, which writes nothing, and once in a single transaction.
#include "base/error.h"
#include "base/sized.h"
#include "io/world_file/file.h"
#include "io/world_file/land.h"
#include "io/world_file/sources.h"
#include "world/edits/record_format.h"
#include "world/flow/pending.h"

#include <assert.h>
#include <math.h>

enum {
    CACHE_BYTES = 64 << 20, // for each of the two worlds, unless the host says
    SITES_BY_EDITS = 8,     // edited chunks whose surroundings are compared too
    ORPHANS_NAMED = 8,
};

// A chunk that has edits or records.
struct used_chunk {
    trn_position position;
    bool is_saved;
    size_t bundle_bytes; // 0 if it has no records
    size_t order;        // in which it was listed
    bool must_be_written;
    bool has_other_blocks; // after the upgrade, and not just other ids or names
};

// The first place where an edit holds a kind of block that has no counterpart.
struct orphan {
    trn_block block;
    trn_position place;
};

struct upgrader {
    trn_upgrade asked;
    trn_world_options options;
    struct arena arena;
    struct disk_path path;
    struct file_store store;
    trn_edit_store rows;
    struct land_comparison land;

    struct used_chunk *chunks;
    size_t chunk_count, chunk_capacity;
    trn_block *saved, *merged; // of the chunk at hand
    uint8_t *has_record, *bundle;

    struct orphan orphans[ORPHANS_NAMED];
    int orphan_count;
    trn_upgrade_result result;
};

// ---- The two worlds.

static bool make_old_world(struct upgrader *upgrader, trn_error *error) {
    trn_world_options options = upgrader->options;
    struct arena sources = arena_make(upgrader->arena.allocator, 4096);
    if (sources_read(&upgrader->store.reading.database, &sources, &options, error)) {
        upgrader->land.old = trn_world_create(&options, error);
    }
    arena_destroy(&sources);
    return upgrader->land.old != NULL;
}

// A release may change its built-in models, and the world's buildings must not change with them.
static bool keep_built_in_files(struct upgrader *upgrader, trn_error *error) {
    const trn_world_info *old = trn_world_describe(upgrader->land.old);
    trn_world_options *options = &upgrader->options;
    trn_file *files =
        ARENA_NEW(&upgrader->arena, trn_file, options->file_count + old->file_count + 1);
    if (!files) {
        return error_out_of_memory(error);
    }
    for (size_t i = 0; i < options->file_count; i++) {
        files[i] = options->files[i];
    }
    options->files = files;
    for (size_t i = 0; i < old->file_count; i++) {
        if (strncmp(old->files[i].name, "builtin:", strlen("builtin:")) == 0) {
            files[options->file_count++] = old->files[i];
        }
    }
    return true;
}

static const trn_setting *find_setting(const trn_setting *settings, size_t count,
                                       const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(settings[i].name, name) == 0) {
            return &settings[i];
        }
    }
    return NULL;
}

// Only a first making tells which parameters the new recipe has, and so which old values carry
// over.
static bool make_new_world(struct upgrader *upgrader, trn_error *error) {
    const trn_world_info *old = trn_world_describe(upgrader->land.old);
    trn_world_options *options = &upgrader->options;
    options->seed = old->seed;
    trn_world *first =
        keep_built_in_files(upgrader, error) ? trn_world_create(options, error) : NULL;
    if (!first) {
        return false;
    }
    const trn_world_info *info = trn_world_describe(first);
    trn_setting *settings = ARENA_NEW(&upgrader->arena, trn_setting, info->setting_count + 1);
    size_t count = 0;
    for (size_t i = 0; settings && i < info->setting_count; i++) {
        const char *name = info->settings[i].name;
        const trn_setting *given = find_setting(options->settings, options->setting_count, name);
        given = given ? given : find_setting(old->settings, old->setting_count, name);
        if (given) {
            settings[count++] = *given;
        }
    }
    trn_world_destroy(first);
    if (!settings) {
        return error_out_of_memory(error);
    }
    options->settings = settings;
    options->setting_count = count;
    upgrader->land.new_world = trn_world_create(options, error);
    return upgrader->land.new_world != NULL;
}

// ---- The chunks that are in use.

static bool add_chunk(struct upgrader *upgrader, struct used_chunk chunk, trn_error *error) {
    struct used_chunk *chunks =
        memory_reserve(upgrader->arena.allocator, upgrader->chunks, &upgrader->chunk_capacity,
                       upgrader->chunk_count + 1, sizeof *chunks);
    if (!chunks) {
        return error_out_of_memory(error);
    }
    upgrader->chunks = chunks;
    chunk.order = upgrader->chunk_count;
    chunks[upgrader->chunk_count++] = chunk;
    return chunk_is_in_world(chunk.position) ||
           error_set(error, TRN_DAMAGED, "%s: the world is damaged: a chunk lies beyond its limits",
                     upgrader->path.shown);
}

// By stack, so that neighbours find each other's tiles in the caches.
static int compare_chunks(const void *first, const void *second) {
    const struct used_chunk *a = first, *b = second;
    const int64_t steps[] = {a->position.x - b->position.x, a->position.z - b->position.z,
                             a->position.y - b->position.y, (int64_t)a->order - (int64_t)b->order};
    size_t i = 0;
    while (i + 1 < COUNT_OF(steps) && steps[i] == 0) {
        i++;
    }
    return (steps[i] > 0) - (steps[i] < 0);
}

static void join_repeats(struct upgrader *upgrader) {
    struct used_chunk *chunks = upgrader->chunks;
    if (upgrader->chunk_count == 0) {
        return;
    }
    qsort(chunks, upgrader->chunk_count, sizeof *chunks, compare_chunks);
    struct used_chunk *last = chunks;
    for (size_t i = 1; i < upgrader->chunk_count; i++) {
        if (memcmp(&last->position, &chunks[i].position, sizeof last->position) != 0) {
            *++last = chunks[i];
        } else if (!chunks[i].is_saved) {
            last->bundle_bytes = chunks[i].bundle_bytes;
        }
    }
    upgrader->chunk_count = (size_t)(last - chunks) + 1;
}

static bool list_chunks(struct upgrader *upgrader, trn_error *error) {
    const trn_edit_store *rows = &upgrader->rows;
    const trn_position *saved = NULL;
    const trn_stored_record *records = NULL;
    size_t saved_count = 0, record_count = 0;
    bool is_listed = rows->list(rows->context, &saved, &saved_count, error) &&
                     rows->list_records(rows->context, &records, &record_count, error);
    for (size_t i = 0; is_listed && i < saved_count; i++) {
        is_listed = add_chunk(upgrader, (struct used_chunk){saved[i], .is_saved = true}, error);
    }
    for (size_t i = 0; is_listed && i < record_count; i++) {
        struct record_key key;
        if (!record_key_parse(records[i].key, &key)) {
            continue;
        }
        if (key.name && strcmp(key.name, DECORATED_RECORD) == 0) {
            is_listed = file_demand_decorator(&upgrader->options, upgrader->path.shown, error);
        } else if (key.kind == RECORD_BLOCKS) {
            struct used_chunk chunk = {key.chunk, .bundle_bytes = records[i].byte_count};
            is_listed = add_chunk(upgrader, chunk, error);
        }
    }
    if (is_listed) {
        join_repeats(upgrader);
    }
    return is_listed;
}

// ---- Laying the edits over the new land.

static bool mark_records(struct upgrader *upgrader, const struct used_chunk *chunk,
                         trn_error *error) {
    memset(upgrader->has_record, 0, CHUNK_VOLUME);
    // A load checks that the size is within the limit before it copies.
    struct record_key key = {RECORD_BLOCKS, chunk->position};
    if (chunk->bundle_bytes > 0 &&
        !upgrader->rows.load_record(upgrader->rows.context, record_key_format(key).text,
                                    upgrader->bundle, chunk->bundle_bytes, error)) {
        return false;
    }
    for (struct bundle_reader reader = {upgrader->bundle, chunk->bundle_bytes};
         bundle_next(&reader);) {
        upgrader->has_record[reader.index] = true;
    }
    return true;
}

static void note_orphan(struct upgrader *upgrader, trn_block block, trn_position place) {
    const trn_world *old = upgrader->land.old;
    for (int i = 0; i < upgrader->orphan_count; i++) {
        if (trn_world_block_info(old, upgrader->orphans[i].block)->default_state ==
            trn_world_block_info(old, block)->default_state) {
            return;
        }
    }
    if (upgrader->orphan_count < ORPHANS_NAMED) {
        upgrader->orphans[upgrader->orphan_count++] = (struct orphan){block, place};
    }
}

// Fills in `merged`, and finds whether the file would give other blocks than those as it stands.
static bool merge_chunk(struct upgrader *upgrader, struct used_chunk *chunk, trn_error *error) {
    struct land_comparison *land = &upgrader->land;
    if (!land_compare_chunk(land, chunk->position, error) ||
        !mark_records(upgrader, chunk, error) ||
        (chunk->is_saved &&
         !upgrader->rows.load(upgrader->rows.context, chunk->position, upgrader->saved, error))) {
        return false;
    }
    const trn_block *saved = chunk->is_saved ? upgrader->saved : land->old_blocks;
    for (int i = 0; i < CHUNK_VOLUME; i++) {
        trn_block old = land->old_blocks[i], now = land->new_blocks[i];
        const struct counterpart *counterpart = &land->counterparts[saved[i]];
        // A generated chest that holds a player's things is as much theirs as one that they placed.
        bool stays = saved[i] != old ||
                     (upgrader->has_record[i] && !is_same_land(land->counterparts, old, now));
        upgrader->merged[i] = stays ? counterpart->chosen : now;
        if (upgrader->merged[i] == NO_COUNTERPART) {
            note_orphan(upgrader, saved[i], position_in_chunk(chunk->position, i));
        }
        chunk->must_be_written |=
            upgrader->merged[i] != (chunk->is_saved ? counterpart->saved_alike : now);
        chunk->has_other_blocks |= upgrader->merged[i] != counterpart->namesake;
    }
    return true;
}

// Each of the two passes is half of the work.
static bool report(const struct upgrader *upgrader, int pass, size_t done, trn_error *error) {
    trn_progress progress = upgrader->asked.progress;
    double share = (pass + (double)done / (double)upgrader->chunk_count) / 2;
    return !progress.report || progress.report(progress.context, share) ||
           error_set(error, TRN_CANCELLED, "cancelled");
}

// ---- Judging.

static bool compare_beyond_edits(struct upgrader *upgrader, trn_error *error) {
    trn_player player = {0};
    if (!store_load_player(&upgrader->store, &player, error)) {
        return false;
    }
    bool has_player = player.size > 0 && fabs(player.feet.x) < (double)TRN_HORIZONTAL_LIMIT &&
                      fabs(player.feet.z) < (double)TRN_HORIZONTAL_LIMIT;
    bool is_done =
        !has_player ||
        land_compare_site(&upgrader->land,
                          (trn_position){(int64_t)player.feet.x, 0, (int64_t)player.feet.z}, error);
    for (size_t i = 0; is_done && i < upgrader->chunk_count;
         i += upgrader->chunk_count / SITES_BY_EDITS + 1) {
        is_done = land_compare_site(&upgrader->land,
                                    position_in_chunk(upgrader->chunks[i].position, 0), error);
    }
    return is_done && land_compare_abroad(&upgrader->land, &upgrader->arena, error);
}

static bool refuse(const struct upgrader *upgrader, bool is_for_land, trn_error *error) {
    char orphans[ORPHANS_NAMED * 160] = "", land[400] = "";
    for (int i = 0; i < upgrader->orphan_count; i++) {
        struct orphan orphan = upgrader->orphans[i];
        size_t used = strlen(orphans);
        snprintf(orphans + used, sizeof orphans - used,
                 "%s\"%.80s\" (at %" PRId64 ",%" PRId64 ",%" PRId64 ")",
                 i ? ", " : "the new recipe has no block for ",
                 trn_world_block_info(upgrader->land.old, orphan.block)->name, orphan.place.x,
                 orphan.place.y, orphan.place.z);
    }
    if (is_for_land) {
        trn_position place = upgrader->land.place;
        snprintf(land, sizeof land,
                 "%sthe land would change: at %" PRId64 ",%" PRId64 ",%" PRId64 " %s",
                 orphans[0] ? "; and " : "", place.x, place.y, place.z, upgrader->land.change);
    }
    return error_set(error, TRN_BAD_RECIPE, "%s: not upgraded: %s%s", upgrader->path.shown, orphans,
                     land);
}

static bool judge(struct upgrader *upgrader, trn_error *error) {
    for (size_t i = 0; i < upgrader->chunk_count; i++) {
        if (!merge_chunk(upgrader, &upgrader->chunks[i], error) ||
            !report(upgrader, 0, i + 1, error)) {
            return false;
        }
    }
    if (!compare_beyond_edits(upgrader, error)) {
        return false;
    }
    upgrader->result.lacks_blocks = upgrader->orphan_count > 0;
    upgrader->result.changes_land = upgrader->land.has_changed;
    upgrader->result.changed_place = upgrader->land.place;
    bool refuses_land = upgrader->land.has_changed && !upgrader->asked.allows_new_land;
    return (upgrader->orphan_count == 0 && !refuses_land) || refuse(upgrader, refuses_land, error);
}

// ---- Writing.

static bool write_chunk(struct upgrader *upgrader, struct used_chunk *chunk, trn_error *error) {
    const trn_edit_store *rows = &upgrader->rows;
    if (!merge_chunk(upgrader, chunk, error)) {
        return false;
    }
    assert(upgrader->orphan_count == 0);
    return memcmp(upgrader->merged, upgrader->land.new_blocks, CHUNK_VOLUME * sizeof(trn_block)) ==
                   0
               ? rows->remove(rows->context, chunk->position, error)
               : rows->save(rows->context, chunk->position, upgrader->merged, error);
}

static bool has_running_liquid(const trn_world *world) {
    bool is_found = false;
    for (size_t block = 0; block < trn_world_describe(world)->block_count; block++) {
        const trn_block_info *info = trn_world_block_info(world, (trn_block)block);
        is_found |= info->block_class == TRN_CLASS_LIQUID && info->level > 0;
    }
    return is_found;
}

// As after any edit, liquids must look at the chunk. That covers whatever was pending in it.
static bool stir_chunk(const trn_edit_store *rows, trn_position chunk, trn_error *error) {
    struct record_key_text key = record_key_format((struct record_key){RECORD_FLOW, chunk});
    return rows->save_record(rows->context, key.text, pending_whole_chunk(), PENDING_HEAD_BYTES,
                             error);
}

// Loads go on giving what was last committed, which is the old world.
static bool write_world(struct upgrader *upgrader, trn_error *error) {
    struct file_store *store = &upgrader->store;
    const trn_world *world = upgrader->land.new_world;
    uint64_t written_count = 0;
    bool has_flow = has_running_liquid(world);
    bool is_written = store_begin_saving_as(store, world, error);
    for (size_t i = 0; is_written && i < upgrader->chunk_count; i++) {
        struct used_chunk *chunk = &upgrader->chunks[i];
        written_count += chunk->must_be_written;
        is_written = (!chunk->must_be_written || write_chunk(upgrader, chunk, error)) &&
                     (!has_flow || !chunk->is_saved || !chunk->has_other_blocks ||
                      stir_chunk(&upgrader->rows, chunk->position, error)) &&
                     report(upgrader, 1, i + 1, error);
    }
    is_written = is_written &&
                 sources_replace(&store->writing.database, trn_world_describe(world), error) &&
                 upgrader->rows.commit(store, error);
    if (!is_written) {
        upgrader->rows.abandon(store);
    }
    upgrader->result.rewritten_chunk_count = is_written ? written_count : 0;
    return is_written;
}

static bool prepare(struct upgrader *upgrader, trn_error *error) {
    struct land_comparison *land = &upgrader->land;
    struct arena *arena = &upgrader->arena;
    upgrader->rows = store_callbacks(&upgrader->store);
    if (!make_old_world(upgrader, error) || !make_new_world(upgrader, error) ||
        !list_chunks(upgrader, error) || !store_start(&upgrader->store, land->old, error)) {
        return false;
    }
    trn_block *blocks = ARENA_TAKE(arena, trn_block, 4 * CHUNK_VOLUME);
    upgrader->has_record = ARENA_TAKE(arena, uint8_t, CHUNK_VOLUME + TRN_CHUNK_RECORDS_LIMIT);
    if (!blocks || !upgrader->has_record) {
        return error_out_of_memory(error);
    }
    upgrader->bundle = upgrader->has_record + CHUNK_VOLUME;
    land->old_blocks = blocks;
    land->new_blocks = blocks + CHUNK_VOLUME;
    upgrader->saved = blocks + 2 * CHUNK_VOLUME;
    upgrader->merged = blocks + 3 * CHUNK_VOLUME;
    land->counterparts =
        counterparts_find(land->old, land->new_world, &upgrader->asked, arena, error);
    return land->counterparts != NULL;
}

static bool read_request(struct upgrader *upgrader, const trn_upgrade *upgrade, trn_error *error) {
    trn_world_options *options = &upgrader->options;
    if (!memory_copy_sized(&upgrader->asked, sizeof upgrader->asked, upgrade, "trn_upgrade",
                           error) ||
        !memory_copy_sized(options, sizeof *options, upgrader->asked.options, "trn_world_options",
                           error) ||
        !memory_check_allocator(options->allocator, error)) {
        return false;
    }
    options->size = sizeof *options;
    options->edit_store = NULL;
    options->cache_bytes = options->cache_bytes ? options->cache_bytes : CACHE_BYTES;
    return options->preset || options->recipe_path || options->recipe ||
           error_set(error, TRN_BAD_ARGUMENT, "an upgrade's options must name the new recipe");
}

bool trn_world_file_upgrade(const char *path, const trn_upgrade *upgrade,
                            trn_upgrade_result *result, trn_error *error) {
    struct upgrader upgrader = {0};
    if ((result && !sized_check(result, "trn_upgrade_result", error)) ||
        !read_request(&upgrader, upgrade, error) || !disk_find(&upgrader.path, path, error)) {
        return false;
    }
    const trn_allocator *allocator =
        upgrader.options.allocator ? upgrader.options.allocator : &memory_default;
    upgrader.arena = arena_make(allocator, 4096);
    trn_error cause; // an edit store's functions need one
    bool is_done =
        store_open(&upgrader.store, &upgrader.path, TRN_ACCESS_WRITE, allocator, &cause) &&
        prepare(&upgrader, &cause) && judge(&upgrader, &cause) && write_world(&upgrader, &cause);
    if (result) {
        memcpy(upgrader.result.notice, upgrader.store.recovery.notice.message,
               sizeof upgrader.result.notice);
        sized_return(result, &upgrader.result, sizeof upgrader.result);
    }
    store_close(&upgrader.store);
    trn_world_destroy(upgrader.land.old);
    trn_world_destroy(upgrader.land.new_world);
    memory_release(allocator, upgrader.chunks);
    arena_destroy(&upgrader.arena);
    if (!is_done && error) {
        *error = cause;
    }
    return is_done;
}
