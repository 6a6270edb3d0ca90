// The list of commands, which CMake gathers from the files in app/cli, and their common options.
#ifndef TERRANE_CLI_COMMANDS_H
#define TERRANE_CLI_COMMANDS_H

#include "cli/frame/command.h"

enum { OPTION_LIMIT = 40 };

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

#endif
