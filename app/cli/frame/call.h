// The state of one run of the program. Commands see it only through the calls in command.h.
#ifndef TERRANE_CLI_CALL_H
#define TERRANE_CLI_CALL_H

#include "cli/frame/commands.h"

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

#endif
