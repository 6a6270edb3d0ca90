// terrane list: the structures and trees in a box.
#include "cli/frame/command.h"

#include <inttypes.h>

static const struct command_option options[] = {
    OPTION_BOX,
    {"only", "structures|surface|caves|trees", VALUE_CHOICE,
     .help = "list only the structures, those on the surface or in caves, or the trees"},
    {0},
};

static uint32_t classes_wanted(const struct call *call) {
    static const uint32_t choices[] = {TRN_FEATURE_STRUCTURE | TRN_FEATURE_CAVE_STRUCTURE,
                                       TRN_FEATURE_STRUCTURE, TRN_FEATURE_CAVE_STRUCTURE,
                                       TRN_FEATURE_TREE};
    const struct value *only = call_value(call, "only");
    return only->given ? choices[only->choice] : 0;
}

static const char *class_name(const trn_feature *feature) {
    return feature->feature_class == TRN_FEATURE_TREE        ? "tree"
           : feature->feature_class == TRN_FEATURE_STRUCTURE ? "structure"
                                                             : "cave_structure";
}

static bool append_feature(void *features, const trn_feature *feature) {
    json_t *markers = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < feature->marker_count; i++) {
        const trn_marker *marker = &feature->markers[i];
        ok = json_array_append_new(markers, json_pack("{so so}", "name",
                                                      json_from_text(marker->name), "position",
                                                      json_from_position(marker->position))) == 0;
    }
    json_t *record =
        json_pack("{ss so so si sb so so}", "class", class_name(feature), "kind",
                  json_from_text(feature->kind), "position", json_from_position(feature->position),
                  "turn", (int)feature->turn, "mirrored", feature->is_mirrored, "box",
                  json_from_box(feature->box), "markers", markers);
    return json_array_append_new(features, record) == 0 && ok;
}

#define POSITION "%" PRId64 ",%" PRId64 ",%" PRId64

static bool print_feature(void *call, const trn_feature *feature) {
    trn_position at = feature->position;
    call_print(call, "%s %s at " POSITION ", turn %d%s\n", class_name(feature), feature->kind, at.x,
               at.y, at.z, (int)feature->turn, feature->is_mirrored ? ", mirrored" : "");
    for (size_t i = 0; i < feature->marker_count; i++) {
        at = feature->markers[i].position;
        call_print(call, "  %s at " POSITION "\n", feature->markers[i].name, at.x, at.y, at.z);
    }
    return true;
}

static int list(struct call *call) {
    trn_world *world = call_world(call);
    if (!world) {
        return EXIT_FAILED;
    }
    bool is_json = call_wants_json(call);
    json_t *features = is_json ? json_array() : NULL;
    trn_listing listing = {.size = sizeof listing,
                           .box = call_value(call, "box")->box,
                           .classes = classes_wanted(call),
                           .receive = is_json ? append_feature : print_feature,
                           .context = is_json ? (void *)features : call,
                           .progress = call_progress(call, "Listing")};
    trn_error error;
    if (!trn_world_features(world, &listing, &error)) {
        json_decref(features);
        return call_fail(call, &error);
    }
    return is_json ? call_print_json(call, json_pack("{so}", "features", features)) : EXIT_DONE;
}

const struct command list_commands[] = {
    {
        .name = "list",
        .summary = "list the structures and trees in a box",
        .details = "Each has its kind, its position, its quarter turns and its model's markers. It "
                   "is listed if its position is in the box.",
        .example = "--box 0,-400,0,256,800,256 --only structures",
        .options = options,
        .takes_world = true,
        .run = list,
    },
    {0},
};
