// What a command is, and what it may ask of the program around it.
//
// To add one, write app/cli/NAME.c and define `const struct command NAME_commands[]` there, ending
// with {0}. That table drives the parsing, the help, the manual page and the shell's completion.
#ifndef TERRANE_CLI_COMMAND_H
#define TERRANE_CLI_COMMAND_H

#include "cli/frame/hint.h"
#include "cli/frame/json.h"

#include <terrane/terrane.h>
#include <terrane/world_file.h>

enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

enum value_type {
    VALUE_NONE,     // a switch
    VALUE_TEXT,     // anything
    VALUE_CHOICE,   // one of the words in `shape`, such as "forward|reverse"
    VALUE_INTEGERS, // as many as `shape` has parts: "N", "X,Z", "WxH", "A..B"
    VALUE_NUMBERS,  // the same, with fractions; "X,Y,Z|X,Z" takes either shape
    VALUE_RANGE,    // two numbers, the lower first
    VALUE_BOX,      // within the world's limits
};

// A word that an option accepts, with what the help says of it.
struct choice {
    const char *word;
    char meaning[256];
};

struct command_option {
    const char *name;  // without its dashes
    const char *shape; // the value as the help shows it
    enum value_type type;
    const char *help;
    const char *fallback; // the default, as a user would type it; may be NULL
    double least, most;   // for each number, unless both are zero
    bool required;
    int letter; // its short form, or 0
    // Gives the words of a VALUE_CHOICE in place of `shape`, in turn from 0 until it returns false.
    bool (*choice_at)(int index, struct choice *choice);
};

// The limits of an option that is an x and a z.
#define WITHIN_THE_WORLD .least = -TRN_HORIZONTAL_LIMIT, .most = TRN_HORIZONTAL_LIMIT - 1

// Rows that several commands have. Call for them as "seed", "box" and "output".
#define OPTION_SEED                                                                                \
    { "seed", "S", VALUE_TEXT, "any 64-bit integer, signed or not, or any text", .fallback = "1" }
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
    int (*run)(struct call *call); // returns an exit status
};

enum { VALUE_PART_LIMIT = 6 };

// An option's checked value: what was typed, else its fallback, else zeros.
struct value {
    bool given;
    const char *text;
    int choice; // the word's place in `shape`
    int count;  // of numbers
    int64_t integers[VALUE_PART_LIMIT];
    double numbers[VALUE_PART_LIMIT];
    trn_box box;
};

// `name` must be one of the command's options.
const struct value *call_value(const struct call *call, const char *name);
// NULL for an optional operand that is absent.
const char *call_operand(const struct call *call, int index);
bool call_wants_json(const struct call *call);
// Reads a number within a VALUE_TEXT as any other option's would be read.
bool number_from_text(const char *text, size_t length, double *number);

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

// What --recipe, --seed, --set and --threads ask for. Its pointers live as long as the call.
trn_world_options call_world_options(const struct call *call);

// Points the options at a preset or a file, as --recipe does.
void world_options_name_recipe(trn_world_options *options, const char *recipe);

// NULL if there is none. The hint then has the nearest name.
const trn_preset *preset_named(const char *name, struct name_hint *hint);
// Whether a word that was given for something else is a preset's name or a YAML file's.
bool looks_like_recipe(const char *word);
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
// For work that the command does itself. False, with TRN_CANCELLED, after Ctrl-C.
bool progress_report(trn_progress progress, double done, trn_error *error);

#endif
