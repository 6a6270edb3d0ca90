// What a command is, and what it may ask of the program around it.
//
// To add one, write app/cli/NAME.c and define `const struct command NAME_commands[]` there, ending
// with {0}. That table drives the parsing, the help, the manual page and the shell's completion.
#ifndef TERRANE_CLI_COMMAND_H
#define TERRANE_CLI_COMMAND_H

#include <jansson.h>
#include <terrane/terrane.h>
#include <terrane/world_file.h>

enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

enum value_type {
    VALUE_NONE,     // a switch
    VALUE_TEXT,     // anything
    VALUE_CHOICE,   // one of the words in `shape`, such as "forward|reverse"
    VALUE_INTEGERS, // as many as `shape` has parts: "N", "X,Z", "WxH", "A..B"
    VALUE_NUMBERS,  // the same, with fractions
    VALUE_BOX,      // within the world's limits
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
};

// Rows that several commands have. Call for them as "box" and "output".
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
    int64_t integers[VALUE_PART_LIMIT];
    double numbers[VALUE_PART_LIMIT];
    trn_box box;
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

// A JSON string for text that need not be valid UTF-8, such as a path.
json_t *json_from_text(const char *text);
// A number with no more digits than a float has.
json_t *json_from_float(float value);
// The world's seed in decimal, as a string, since many readers of JSON keep only 53 bits.
json_t *json_from_seed(const trn_world *world);

// The path from OPTION_PNG_OUTPUT. NULL, after a message, if it asks for another format: return
// EXIT_USAGE.
const char *call_png_path(struct call *call);

// What --recipe, --seed, --set and --threads ask for. Its pointers live as long as the call.
trn_world_options call_world_options(const struct call *call);

// Points the options at a preset or a file, as --recipe does.
void world_options_name_recipe(trn_world_options *options, const char *recipe);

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
// Whether Ctrl-C has been pressed since call_progress.
bool call_interrupted(void);

#endif
