#include "world/flow/sites.h"

#include "base/error.h"
#include "base/hash.h"
#include "recipe/water.h"
#include "world/edits/records.h"

// The level one block further on, which is TRN_LEVEL_FALLING or more where the liquid gives out.
// The levels are spaced evenly over the reach, so lava's three are 2, 4 and 6.
static int next_level(int level, int reach) {
    int distance =
        (level % TRN_LEVEL_FALLING * (reach + 1) + TRN_LEVEL_FALLING - 1) / TRN_LEVEL_FALLING;
    return (distance + 1) * TRN_LEVEL_FALLING / (reach + 1);
}

static struct trait trait_of(const struct recipe *recipe, const trn_block_info *info) {
    if (info->liquid == AIR) {
        return (struct trait){info->collides ? WALL : OPEN};
    }
    const trn_block_info *liquid = &recipe->blocks[info->liquid].info;
    trn_block source = liquid->default_state;
    if (recipe->water && source == recipe->water->falling_block) {
        source = recipe->water->still_block;
    }
    bool is_running = info->block_class == TRN_CLASS_LIQUID && info->level > 0;
    // A recipe that has used up its ids has none for levels, and its liquids cannot run.
    int reach = recipe->blocks[source].info.states ? recipe->blocks[source].reach : 0;
    uint8_t level = is_running ? info->level : 0;
    return (struct trait){is_running ? RUNNING : STILL, level, (uint8_t)reach,
                          (uint8_t)next_level(level, reach), source};
}

struct trait *traits_create(const trn_allocator *allocator, const struct recipe *recipe) {
    struct trait *traits = MEMORY_NEW(allocator, struct trait, (size_t)recipe->block_count);
    for (int block = 0; traits && block < recipe->block_count; block++) {
        traits[block] = trait_of(recipe, &recipe->blocks[block].info);
    }
    return traits;
}

// A lasting failure is the one to tell of, since waiting will not mend it.
static void note_failure(struct sites *sites, const trn_error *error) {
    if (!sites->has_failed || sites->error.status == TRN_NOT_LOADED) {
        sites->error = *error;
    }
    sites->has_failed = true;
}

void sites_out_of_memory(struct sites *sites) {
    trn_error error;
    error_out_of_memory(&error);
    note_failure(sites, &error);
}

static uint64_t hash_of(trn_position chunk) {
    return hash_cell3(0, chunk.x, chunk.y, chunk.z);
}

struct site *site_find(const struct sites *sites, trn_position chunk) {
    struct site *site = hash_table_first(&sites->by_position, hash_of(chunk));
    while (site && memcmp(&site->position, &chunk, sizeof chunk) != 0) {
        site = hash_table_next(&site->link);
    }
    return site;
}

// Its chunk is pinned, so that what a worker fetches for it is still there at the next tick.
static struct site *add_site(struct sites *sites, trn_position chunk) {
    struct site *site = MEMORY_NEW(sites->allocator, struct site, 1);
    if (site && edits_pin(sites->edits, chunk)) {
        if (hash_table_add(&sites->by_position, &site->link, hash_of(chunk), sites->allocator)) {
            site->position = chunk;
            site->next = sites->first;
            return sites->first = site;
        }
        edits_unpin(sites->edits, chunk);
    }
    memory_release(sites->allocator, site);
    sites_out_of_memory(sites);
    return NULL;
}

static void drop_site(struct sites *sites, struct site *site) {
    hash_table_remove(&sites->by_position, &site->link);
    edits_unpin(sites->edits, site->position);
    packed_release(site->generated);
    for (int y = 0; y < CHUNK_SIZE; y++) {
        memory_release(sites->allocator, site->steering[y]);
    }
    memory_release(sites->allocator, site);
}

struct site *site_open(struct sites *sites, trn_position chunk) {
    trn_box box = chunk_box(chunk);
    if (!position_is_in_world((trn_position){box.x, box.y, box.z})) {
        return &sites->nowhere;
    }
    struct site *site = site_find(sites, chunk);
    if (!site && !(site = add_site(sites, chunk))) {
        return &sites->nowhere;
    }
    if (!site->is_open) {
        trn_error error;
        site->is_open = true;
        if (!site->is_damaged) {
            site->packed = world_hold_chunk(sites->world, chunk, &error);
            site->is_damaged = !site->packed && error.status == TRN_DAMAGED;
        }
        site->lacks_blocks = !site->packed && !site->is_damaged;
        if (site->lacks_blocks) {
            note_failure(sites, &error);
        } else if (site->packed && !site->generated) {
            // This is free while the chunk is unedited, and costs a generation afterwards.
            site->generated = table_find_generated(sites->edits->table, chunk);
        }
    }
    return site;
}

struct site *site_open_beside(struct sites *sites, struct site *site, int face) {
    int step = face & 1 ? 1 : -1;
    trn_position at = site->position;
    trn_position next = {at.x + (face / 2 == 0) * step, at.y + (face / 2 == 1) * step,
                         at.z + (face / 2 == 2) * step};
    return site->beside[face] = site == &sites->nowhere ? site : site_open(sites, next);
}

bool site_hold_generated(struct sites *sites, struct site *site) {
    if (site->packed && !site->lacks_generated) {
        trn_error error;
        site->generated = world_hold_generated(sites->world, site->position, &error);
        site->lacks_generated = !site->generated;
        if (site->lacks_generated) {
            note_failure(sites, &error);
        }
    }
    return site->generated != NULL;
}

void site_load_records(struct sites *sites, struct site *site) {
    if (!site->has_records && !site->lacks_records) {
        trn_error error;
        site->has_records = world_load_bundle(sites->world, site->position, &error);
        site->lacks_records = !site->has_records;
        if (site->lacks_records) {
            note_failure(sites, &error);
        }
    }
}

struct flow_cell cell_from(struct sites *sites, struct site *site, int x, int y, int z) {
    const int at[3] = {x, y, z};
    for (int axis = 0; axis < 3; axis++) {
        int face = 2 * axis + (at[axis] > 0);
        for (int steps = (int)chunk_of(at[axis]); steps != 0; steps += steps < 0 ? 1 : -1) {
            site = site->beside[face] ? site->beside[face] : site_open_beside(sites, site, face);
        }
    }
    return (struct flow_cell){site, chunk_index(within_chunk(x), within_chunk(y), within_chunk(z))};
}

void sites_begin_tick(struct sites *sites, trn_world *world) {
    sites->world = world;
    sites->has_failed = false;
}

static void close_site(struct site *site) {
    packed_release(site->packed);
    site->packed = NULL;
    site->is_open = site->is_listed_awake = site->lacks_blocks = site->lacks_generated = false;
    site->has_records = site->lacks_records = false;
    site->idle_ticks = 0;
    site->stirred = (trn_box){0};
    memset(site->beside, 0, sizeof site->beside);
    cell_set_clear(&site->awake);
    cell_set_clear(&site->woken);
    cell_set_clear(&site->seen);
    cell_set_clear(&site->tried);
}

void sites_end_tick(struct sites *sites, int idle_limit) {
    close_site(&sites->nowhere);
    for (struct site **link = &sites->first; *link;) {
        struct site *site = *link;
        if (site->is_open) {
            close_site(site);
        } else {
            site->idle_ticks += !sites->has_failed;
        }
        if (site->idle_ticks > idle_limit) {
            *link = site->next;
            drop_site(sites, site);
        } else {
            link = &site->next;
        }
    }
}
