// Both searches here are breadth-first. A cell is in its site's `seen` set while it is in the list
// of a search. It is in `tried` once a search in this tick has had it in its top layer.
#include "world/flow/hollows.h"

#include "world/flow/rules.h"

enum {
    HOLLOW_LIMIT = 32768, // cells in one search
    NATURAL_LIMIT = 512, // of a hollow's cells that nobody dug; any more are a cave or the outdoors
    BODY_CELLS = 32,     // placed sources that make a body, so that a few buckets flood nothing
};

static bool add_cell(struct sites *sites, struct cell_list *list, struct flow_cell cell) {
    if (list->count == list->capacity) {
        struct flow_cell *cells = memory_reserve(sites->allocator, list->cells, &list->capacity,
                                                 list->count + 1, sizeof *cells);
        if (!cells) {
            sites_out_of_memory(sites);
            return false;
        }
        list->cells = cells;
    }
    list->cells[list->count++] = cell;
    cell_set_add(&cell.site->seen, cell.index);
    return list->count <= HOLLOW_LIMIT;
}

static void end_search(struct hollows *hollows, const struct cell_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        cell_set_remove(&list->cells[i].site->seen, list->cells[i].index);
    }
    hollows->work += list->count;
}

static bool is_still(const struct sites *sites, struct flow_cell cell, trn_block liquid) {
    struct trait trait = cell_trait(sites, cell);
    return trait.medium == STILL && trait.liquid == liquid;
}

static bool column_reaches(struct sites *sites, struct flow_cell cell, trn_block liquid,
                           int64_t y) {
    while (is_still(sites, cell, liquid) && cell_position(cell).y < y) {
        cell = cell_beside(sites, cell, ABOVE);
    }
    return is_still(sites, cell, liquid);
}

// Whether a body that stands as high as `y` is joined to a still cell by cells no lower than it or
// than `y`, or by any if it `may_dive`. Generated liquid is judged by its own column alone, since a
// search along a river would find higher water upstream.
static bool search_body(struct sites *sites, struct cell_list *list, struct flow_cell start,
                        int64_t y, bool may_dive) {
    trn_block liquid = cell_trait(sites, start).liquid;
    int high_count = 0;
    list->count = 0;
    bool goes_on = add_cell(sites, list, start);
    for (size_t i = 0; goes_on && i < list->count; i++) {
        struct flow_cell cell = list->cells[i];
        if (cell_was_still(sites, cell, liquid)) {
            if (column_reaches(sites, cell, liquid, y)) {
                return true;
            }
            continue;
        }
        if (cell_position(cell).y >= y && ++high_count == BODY_CELLS) {
            return true;
        }
        for (int face = 0; goes_on && face < TRN_FACE_COUNT; face++) {
            struct flow_cell next = cell_beside(sites, cell, face);
            if (is_still(sites, next, liquid) && !cell_set_has(&next.site->seen, next.index) &&
                (may_dive || cell_position(next).y >= y)) {
                goes_on = add_cell(sites, list, next);
            }
        }
    }
    return false;
}

static bool has_body(struct hollows *hollows, struct sites *sites, struct flow_cell inlet,
                     int face) {
    bool is_found = search_body(sites, &hollows->body, cell_beside(sites, inlet, face),
                                cell_position(inlet).y, face == BELOW);
    end_search(hollows, &hollows->body);
    return is_found;
}

// The last dug cell on the way that liquid takes from an inlet. Starting there lets the bottom of a
// pit fill even if its top is open to one side, and keeps each search to about one layer.
static struct flow_cell follow_stream(struct hollows *hollows, struct sites *sites,
                                      struct flow_cell cell) {
    for (;; hollows->work++) {
        struct trait under = cell_trait(sites, cell_beside(sites, cell, BELOW));
        int face = under.medium == WALL ? rules_steer(sites, cell, REACH_LIMIT) : BELOW;
        if (face == NO_FACE || under.medium == STILL) {
            return cell;
        }
        struct flow_cell next = cell_beside(sites, cell, face);
        if (!is_passable(cell_trait(sites, next)) || cell_was_open(sites, next)) {
            return cell;
        }
        cell = next;
    }
}

// Lists the passable cells that are joined to `start` and are no higher. False if they are too
// many, or lie beside a generated fall: filling there would raise a river.
static bool search_hollow(struct sites *sites, struct cell_list *list, struct flow_cell start) {
    const int64_t top = cell_position(start).y;
    int natural_count = 0;
    list->count = 0;
    bool is_closed = add_cell(sites, list, start);
    for (size_t i = 0; is_closed && i < list->count; i++) {
        struct flow_cell cell = list->cells[i];
        bool is_top = cell_position(cell).y == top, is_natural = cell_was_open(sites, cell);
        if ((is_natural && ++natural_count > NATURAL_LIMIT) ||
            (is_top && cell_set_has(&cell.site->tried, cell.index))) {
            return false;
        }
        if (is_top) {
            cell_set_add(&cell.site->tried, cell.index);
        }
        for (int face = 0; is_closed && face < TRN_FACE_COUNT; face++) {
            if (face == ABOVE && is_top) {
                continue;
            }
            struct flow_cell next = cell_beside(sites, cell, face);
            struct trait trait = cell_trait(sites, next);
            if (is_passable(trait) && !cell_set_has(&next.site->seen, next.index)) {
                is_closed = add_cell(sites, list, next);
            } else if (trait.medium == STILL && is_natural && face != BELOW) {
                is_closed = !cell_was_still(sites, next, trait.liquid);
            }
        }
    }
    return is_closed;
}

static void keep_lowest_layer(struct cell_list *list) {
    int64_t lowest = INT64_MAX;
    for (size_t i = 0; i < list->count; i++) {
        lowest = min_int64(lowest, cell_position(list->cells[i]).y);
    }
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (cell_position(list->cells[i]).y == lowest) {
            list->cells[kept++] = list->cells[i];
        }
    }
    list->count = kept;
}

bool hollows_find_layer(struct hollows *hollows, struct sites *sites, struct flow_cell inlet,
                        int face) {
    // The search for a body is short from beside or above. From below it may cross a whole flooded
    // hall, so then it comes last, when it is made once for each hollow.
    if (face != BELOW && !has_body(hollows, sites, inlet, face)) {
        return false;
    }
    bool is_closed = search_hollow(sites, &hollows->layer, follow_stream(hollows, sites, inlet));
    end_search(hollows, &hollows->layer);
    if (!is_closed || (face == BELOW && !has_body(hollows, sites, inlet, face))) {
        return false;
    }
    keep_lowest_layer(&hollows->layer);
    return true;
}
