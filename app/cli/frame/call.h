// What the files of this folder share: the list of commands, and the state of one run of the
// program. Commands see that only through the calls in command.h.
#ifndef TERRANE_CLI_CALL_H
#define TERRANE_CLI_CALL_H

#include "cli/frame/command.h"

#include <stdio.h>

// ---- commands.c: the commands, which CMake gathers from the files in app/cli.

enum { OPTION_LIMIT = 40, THREAD_LIMIT = 256 };

// The options of one command: its own, then the common ones.
struct option_list {
    const struct command_option *options[OPTION_LIMIT];
    int count, own_count;
};

// Every command in turn from 0, then NULL.
const struct command *command_at(int index);
struct option_list command_options(const struct command *command);
// The second word of a command's name, or NULL unless its first is `word`.
const char *command_second_word(const struct command *command, const char *word);

// ---- One run.

enum { OPERAND_LIMIT = 4 };

struct call {
    const struct command *command;
    struct option_list list;
    struct value values[OPTION_LIMIT]; // in the list's order
    const char *operands[OPERAND_LIMIT];
    int operand_count;
    trn_setting *settings; // with room for one an argument
    size_t setting_count;
    trn_world *world;
    trn_world_file *file; // owns the world, unless NULL
    bool has_failed;      // an error has been printed
    struct progress_line progress;
};

// False, after a message, if edits could not be saved.
bool call_close_world(struct call *call);

// ---- arguments.c

// As main gets them, the program's name first.
struct arguments {
    char **words;
    int count;
};

// Removes the first word that is neither an option nor a common option's value, since those may
// come before the command's name. NULL if there is none.
const char *arguments_take_name(struct arguments *arguments);

// Both are false after a message. The second asks for what is required, and fills in the defaults.
bool call_read_arguments(struct call *call, struct arguments arguments);
bool call_check_arguments(struct call *call);

// ---- help.c

// With a `group`, the list has only the commands whose first word it is.
void help_print_list(FILE *stream, const char *group);
void help_print_command(const struct command *command);

#endif
