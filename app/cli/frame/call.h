// One run of the program: what the files of this folder share.
#ifndef TERRANE_CLI_CALL_H
#define TERRANE_CLI_CALL_H

#include "cli/frame/command.h"

#include <stdio.h>

enum { OPTION_LIMIT = 40, OPERAND_LIMIT = 4, CHOICE_WORDS_BYTES = 256 };

// The options of one command: its own, then the common ones.
struct option_list {
    const struct command_option *options[OPTION_LIMIT];
    int count, own_count;
};

struct meter {
    const char *activity;
    double started, last_drawn; // seconds
    bool on_terminal, showing;
};

struct call {
    const struct command *command;
    struct option_list list;
    struct value values[OPTION_LIMIT];
    const char *operands[OPERAND_LIMIT];
    int operand_count;
    trn_setting *settings; // with room for one an argument
    size_t setting_count;
    trn_world *world;
    trn_world_file *file; // owns the world, unless NULL
    bool has_failed;      // an error has been printed
    struct meter meter;
};

// commands.c: every command in turn, then NULL.
const struct command *command_at(int index);
struct option_list command_options(const struct command *command);
// The second word of a command's name, or NULL unless its first is `word`.
const char *command_second_word(const struct command *command, const char *word);

// arguments.c and value.c: false after a message.
bool call_read_arguments(struct call *call, char **arguments, int count);
bool call_check_arguments(struct call *call);
bool value_read(struct call *call, const struct command_option *option, const char *text,
                struct value *value);
bool setting_read(struct call *call, char *text);
// The words that a VALUE_CHOICE accepts, as in "forward|reverse".
void option_list_words(const struct command_option *option, char words[CHOICE_WORDS_BYTES]);

// help.c. With a `group`, the list has only the commands whose first word it is.
void help_print_list(FILE *stream, const char *group);
void help_print_command(const struct command *command);

// world.c: false if edits could not be saved.
bool call_close_world(struct call *call);

// progress.c
void meter_erase(struct meter *meter);

#endif
