// terrane model: what a MagicaVoxel file holds.
#include "cli/frame/command.h"

#include <stdio.h>
#include <terrane/tools_model.h>

enum { COLOR_COUNT = 256 };

struct color_text {
    char text[sizeof "rrggbb"];
};

static struct color_text hex_of(trn_color color) {
    struct color_text hex;
    snprintf(hex.text, sizeof hex.text, "%02x%02x%02x", color.red, color.green, color.blue);
    return hex;
}

static json_t *model_as_json(const struct model_info *info) {
    json_t *colors = json_array();
    for (int color = 1; color < COLOR_COUNT; color++) {
        if (!info->color_counts[color]) {
            continue;
        }
        struct color_text hex = hex_of(info->colors[color]);
        json_t *item = json_pack("{sisssi}", "number", color, "color", hex.text, "voxels",
                                 (int)info->color_counts[color]);
        if (json_array_append_new(colors, item)) {
            json_decref(colors);
            return NULL;
        }
    }
    return json_pack("{sis[iii]sisisisbso}", "voxels", (int)info->voxel_count, "size", info->width,
                     info->height, info->depth, "version", info->version, "models",
                     (int)info->model_count, "instances", (int)info->instance_count, "has_palette",
                     info->has_palette, "colors", colors);
}

static void print_model(const struct model_info *info) {
    printf("voxels     %u\n", info->voxel_count);
    printf("size       %d x %d x %d (x, y, z with Y up)\n", info->width, info->height, info->depth);
    printf("version    %d\n", info->version);
    printf("models     %u\n", info->model_count);
    printf("instances  %u\n", info->instance_count);
    printf("palette    %s\n", info->has_palette ? "its own" : "the default");
    printf("\nnumber  colour  voxels\n");
    for (int color = 1; color < COLOR_COUNT; color++) {
        if (info->color_counts[color]) {
            struct color_text hex = hex_of(info->colors[color]);
            printf("%6d  %s  %6u\n", color, hex.text, info->color_counts[color]);
        }
    }
}

static int run_model(struct call *call) {
    struct model_info info = {0};
    trn_error error;
    if (!model_describe(&(trn_file){.name = call_operand(call, 0)}, NULL, &info, &error)) {
        return call_fail(call, &error);
    }
    if (call_wants_json(call)) {
        return call_print_json(call, model_as_json(&info));
    }
    print_model(&info);
    return EXIT_DONE;
}

const struct command model_commands[] = {
    {.name = "model",
     .operands = "FILE.vox",
     .summary = "say what a MagicaVoxel model holds",
     .details = "Counts the filled cells of the visible scene's first frame, and lists the colours "
                "by the numbers that a recipe's `colors` takes. FILE may be builtin:NAME.",
     .example = "cottage.vox",
     .run = run_model},
    {0},
};
