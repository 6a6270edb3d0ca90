// What an option is, and how its value is read and checked.
#ifndef TERRANE_CLI_OPTION_H
#define TERRANE_CLI_OPTION_H

#include <terrane/base.h>

enum value_type {
    VALUE_NONE, // a switch
    VALUE_TEXT, // anything; a path if `shape` has FILE in it
    VALUE_SEED,
    VALUE_CHOICE,   // one of the words in `shape`, such as "forward|reverse"
    VALUE_INTEGERS, // as many as `shape` has parts: "N", "X,Z", "WxH", "A..B"
    VALUE_NUMBERS,  // the same, with fractions; "X,Y,Z|X,Z" takes either shape
    VALUE_RANGE,    // two numbers, the lower first
    VALUE_BOX,      // within the world's limits
};

// A word that an option accepts, with what the help says of it.
struct option_word {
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
    bool (*choice_at)(int index, struct option_word *choice);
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
    uint64_t seed;
};

// Fills in `value`, which keeps `text`. On failure the message names the option and the cause.
bool option_read(const struct command_option *option, const char *text, struct value *value,
                 trn_error *error);

// Reads a number within a VALUE_TEXT as any other option's would be read.
bool number_from_text(const char *text, size_t length, double *number);

// Removes, in place, the spaces and line ends around a name that was typed, and returns its start.
char *text_trim(char *text);

// The words that a VALUE_CHOICE accepts, as in "forward|reverse".
enum { CHOICE_WORDS_BYTES = 256 };
void option_list_words(const struct command_option *option, char words[CHOICE_WORDS_BYTES]);

#endif
