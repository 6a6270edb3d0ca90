#include "recipe/underground_keys.h"

#include "base/scalar.h"

#include <float.h>

struct interval interval_read(struct entry entry) {
    struct range range = entry_range(entry);
    return (struct interval){round_to_int(range.low), round_to_int(range.high)};
}

struct zone zone_read(struct entry owner) {
    struct zone zone;
    zone.y = interval_read(entry_key(owner, "y"));
    zone.depth = interval_read(entry_key(owner, "depth"));
    zone.biomes = entry_biomes(entry_key(owner, "biomes"));
    return zone;
}

// Reads `name` or `{name: count}`, and returns the count.
static int read_palette_item(struct entry item, trn_block *block) {
    if (!entry_is_mapping(item)) {
        *block = entry_firm_block(item);
        return 1;
    }
    if (entry_members(item) != 1) {
        return 0;
    }
    struct entry member = entry_member(item, 0);
    *block = entry_firm_block(entry_name_entry(member));
    return entry_integer(member);
}

struct palette palette_read(struct entry entry) {
    trn_block items[PALETTE_ITEM_LIMIT] = {0};
    int repeats[PALETTE_ITEM_LIMIT];
    int item_count = entry_list(entry), total = 0;
    for (int i = 0; i < item_count; i++) {
        repeats[i] = read_palette_item(entry_item(entry, i), &items[i]);
        total += repeats[i];
    }
    trn_block *blocks = total ? ENTRY_NEW(entry, trn_block, total) : NULL;
    struct palette palette = {.blocks = blocks};
    for (int i = 0; blocks && i < item_count; i++) {
        for (int repeat = 0; repeat < repeats[i]; repeat++) {
            blocks[palette.count++] = items[i];
        }
    }
    return palette;
}

int step_shift_read(struct entry owner) {
    struct entry entry = entry_key(owner, "step");
    int step = entry_integer(entry);
    if (step & (step - 1)) {
        entry_fail(entry, "the step must be 1, 2, 4, 8 or 16");
    }
    return __builtin_ctz((unsigned)step);
}

struct volume density_read(struct entry owner) {
    struct volume volume = {.band_count = 1, .detail = FIELD_NONE, .bands = {{.high = FLT_MAX}}};
    volume.bands[0].field = entry_field(entry_key(owner, "density"));
    volume.bands[0].low = entry_number(entry_key(owner, "threshold"));
    volume.step_shift = step_shift_read(owner);
    return volume;
}
