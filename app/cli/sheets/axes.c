#include "cli/sheets/axes.h"

#include <math.h>
#include <string.h>

// Reads the number before `end`, and moves past both.
static bool read_number_until(const char **text, const char *end, double *number) {
    const char *stop = *end ? strstr(*text, end) : *text + strlen(*text);
    if (!stop || !number_from_text(*text, (size_t)(stop - *text), number)) {
        return false;
    }
    *text = stop + strlen(end);
    return true;
}

static bool is_set_already(const struct call *call, const struct sheet_axes *axes,
                           const char *name) {
    trn_world_options world = call_world_options(call);
    for (size_t i = 0; i < world.setting_count; i++) {
        if (strcmp(world.settings[i].name, name) == 0) {
            return true;
        }
    }
    return axes->count == 2 && strcmp(axes->items[0].parameter, name) == 0;
}

static int add_sweep(struct call *call, const char *option, struct sheet_axes *axes) {
    const char *text = call_value(call, option)->text;
    struct axis *axis = &axes->items[axes->count++];
    size_t name_length = strcspn(text, "=");
    const char *rest = text + name_length + (text[name_length] == '=');
    double last;
    if (name_length == 0 || !read_number_until(&rest, "..", &axis->first) ||
        !read_number_until(&rest, ":", &last) || !read_number_until(&rest, "", &axis->step) ||
        axis->step == 0) {
        return call_misuse(call,
                           "--%s needs PARAM=A..B:STEP, such as lacunarity=0..2.5:0.1, not \"%s\"",
                           option, text);
    }
    char name[sizeof axis->parameter];
    snprintf(name, sizeof name, "%.*s", (int)name_length, text);
    snprintf(axis->parameter, sizeof axis->parameter, "%s", text_trim(name));
    if (is_set_already(call, axes, axis->parameter)) {
        return call_misuse(call, "--%s varies %s, so no other option may set it", option,
                           axis->parameter);
    }
    axis->step = copysign(axis->step, last - axis->first);
    // The slack keeps B in, though a step such as 0.1 is not exact.
    axis->count = (int)fmin((last - axis->first) / axis->step + 1e-6, MAP_LIMIT) + 1;
    return EXIT_DONE;
}

static int add_seeds(struct call *call, struct sheet_axes *axes) {
    const int64_t *seeds = call_value(call, "seeds")->integers;
    if (seeds[0] > seeds[1]) {
        return call_misuse(call, "--seeds needs the lower seed first");
    }
    uint64_t span = (uint64_t)seeds[1] - (uint64_t)seeds[0];
    axes->items[axes->count++] = (struct axis){
        .first_seed = seeds[0], .count = (span < MAP_LIMIT ? (int)span : MAP_LIMIT) + 1};
    return EXIT_DONE;
}

int axes_read(struct call *call, struct sheet_axes *axes) {
    bool seeds = call_value(call, "seeds")->given;
    bool sweep = call_value(call, "sweep")->given;
    bool against = call_value(call, "against")->given;
    if (against ? !sweep || seeds : !sweep && !seeds) {
        return call_misuse(call, "give --seeds, --sweep, both, or --sweep with --against");
    }
    if (seeds && call_value(call, "seed")->given) {
        return call_misuse(call, "give --seed or --seeds, not both");
    }
    if (sweep && (seeds || against) && call_value(call, "columns")->given) {
        return call_misuse(call,
                           "there is a column for each value of --sweep; leave out --columns");
    }
    if (call_value(call, "world")->given) {
        call_misuse(call, "a world file is one world; use --recipe in place of --world");
        return EXIT_USAGE;
    }
    int status = sweep ? add_sweep(call, "sweep", axes) : EXIT_DONE;
    if (status == EXIT_DONE && (against || seeds)) {
        status = against ? add_sweep(call, "against", axes) : add_seeds(call, axes);
    }
    return status;
}
