// terrane hash: one digest of every block in a box.
#include "cli/frame/command.h"
#include "cli/hashes/digest.h"

#include <inttypes.h>

static const struct command_option options[] = {
    OPTION_BOX,
    {"order", "forward|reverse|shuffle", VALUE_CHOICE, "the order in which chunks are asked for",
     .fallback = "forward"},
    {0},
};

static int run(struct call *call) {
    trn_world *world = call_world(call);
    if (!world) {
        return EXIT_FAILED;
    }
    struct digest_options request = {
        .box = call_value(call, "box")->box,
        .order = (enum digest_order)call_value(call, "order")->choice,
        .progress = call_progress(call, "Generating"),
    };
    uint64_t digest;
    trn_error error;
    if (!digest_box(world, &request, &digest, &error)) {
        return call_fail(call, &error);
    }
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, digest);
    if (call_wants_json(call)) {
        return call_print_json(call, json_pack("{ss}", "hash", text));
    }
    call_print(call, "%s\n", text);
    return EXIT_DONE;
}

const struct command hash_commands[] = {
    {
        .name = "hash",
        .summary = "generate every block in a box and print one digest of them",
        .details = "The digest is the same in any order, on any number of threads and on any "
                   "machine. It is a fast one, made to find accidents and not forgeries.",
        .example = "--seed 7 --box -256,-64,-256,512,256,512",
        .options = options,
        .takes_world = true,
        .run = run,
    },
    {0},
};
