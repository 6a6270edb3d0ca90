// What a command is, and what it may ask of the program around it.
//
// To add one, write app/cli/NAME.c and define `const struct command NAME_commands[]` there, ending
// with {0}. That table drives the parsing, the help, the manual page and the shell's completion.
#ifndef TERRANE_CLI_COMMAND_H
#define TERRANE_CLI_COMMAND_H

#include "cli/frame/json.h"
#include "cli/frame/names.h"
#include "cli/frame/option.h"
#include "cli/frame/progress_line.h"

#include <terrane/terrane.h>
#include <terrane/world_file.h>

enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

// The limits of an option that is an x and a z.
#define WITHIN_THE_WORLD .least = -TRN_HORIZONTAL_LIMIT, .most = TRN_HORIZONTAL_LIMIT - 1

// Rows that several commands have. Call for them as "seed", "box" and "output".
#define OPTION_SEED                                                                                \
    { "seed", "S", VALUE_SEED, "any 64-bit integer, signed or not, or any text", .fallback = "1" }
#define OPTION_BOX                                                                                 \
    { "box", "X,Y,Z,W,H,D", VALUE_BOX, "lowest corner, then size, in blocks", .required = true }
#define OPTION_OUTPUT(shape, help)                                                                 \
    { "output", shape, VALUE_TEXT, help, .required = true, .letter = 'o' }
#define OPTION_PNG_OUTPUT                                                                          \
    OPTION_OUTPUT("FILE.png", "the picture to write"), {                                           \
        "format", "png", VALUE_CHOICE, .help = "write this format whatever the file's extension"   \
    }

struct call;

struct command {
    const char *name;     // one word, or two as in "recipe show"
    const char *operands; // such as "FILE BLOCK" or "[FILE]"; may be NULL
    const char *summary;  // one line, in lower case
    const char *details;  // sentences for the help; may be NULL
    const char *example;  // the arguments after the name; may be NULL
    // Ends with {0}; may be NULL. Every command also has --json, --threads and --help.
    const struct command_option *options;
    bool takes_world;              // it has --recipe, --seed, --set and --world too
    size_t cache_bytes;            // for its world; 0 for the usual
    int (*run)(struct call *call); // returns an exit status
};

// `name` must be one of the command's options.
const struct value *call_value(const struct call *call, const char *name);
// NULL for an optional operand that is absent.
const char *call_operand(const struct call *call, int index);
bool call_wants_json(const struct call *call);

// Each of these prints a line on standard error. The first three return the exit status.
int call_fail(struct call *call, const trn_error *error);
__attribute__((format(printf, 2, 3))) int call_fail_with(struct call *call, const char *format,
                                                         ...);
__attribute__((format(printf, 2, 3))) int call_misuse(struct call *call, const char *format, ...);
__attribute__((format(printf, 2, 3))) void call_notice(struct call *call, const char *format, ...);

// Prints the value on standard output and frees it. Returns the exit status; NULL is a failure.
int call_print_json(struct call *call, json_t *value);
// The same for an object, which without --json is printed a member a line.
int call_print_record(struct call *call, json_t *record);
// As printf, once the progress line is out of the way.
__attribute__((format(printf, 2, 3))) void call_print(struct call *call, const char *format, ...);

// The path from OPTION_PNG_OUTPUT. NULL, after a message, if it asks for another format: return
// EXIT_USAGE.
const char *call_png_path(struct call *call);

// False, after a message, if --range was given with a --layer that has no colour scale: return
// EXIT_USAGE.
bool call_check_map_range(struct call *call);

// What --recipe, --seed, --set and --threads ask for. Its pointers live as long as the call.
trn_world_options call_world_options(const struct call *call);

// As call_fail, for a preset that there is not and for any failure of trn_world_create. They
// suggest the file NAME.yaml if there is one.
int call_fail_on_preset(struct call *call, const char *name);
int call_fail_to_create(struct call *call, const trn_world_options *options,
                        const trn_error *error);

// The world that the common options name, which is closed when the command returns. NULL after a
// message: return EXIT_FAILED.
trn_world *call_world(struct call *call);
// Opens a world file in place of any other world, and refuses it if --seed, --recipe or --set
// contradicts it. call_world then gives its world. It is closed, and fails, in the same way.
trn_world_file *call_open_world_file(struct call *call, const char *path, trn_file_access access);
// Says so if the recipe passed over the world's seed. The two calls above do this themselves.
void call_notice_dud(struct call *call, const trn_world *world);
// The file that the world came from, or NULL.
trn_world_file *call_world_file(const struct call *call);

// Shows `activity`, such as "Drawing", with the time left, when standard error is a terminal and
// the work is long. From now on Ctrl-C cancels the work through this, and does not end the program.
trn_progress call_progress(struct call *call, const char *activity);

// For work that a command does itself: runs steps 0 to count - 1 on as many threads as --threads
// says, with progress shown as above, until one fails.
typedef bool call_step(void *context, uint64_t index, trn_error *error);
bool call_in_parallel(struct call *call, const char *activity, uint64_t count, call_step *step,
                      void *context, trn_error *error);

#endif
