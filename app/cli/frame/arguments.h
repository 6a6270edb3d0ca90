// Sorts the words of the command line into a command's name, its options and its operands.
#ifndef TERRANE_CLI_ARGUMENTS_H
#define TERRANE_CLI_ARGUMENTS_H

#include "cli/frame/call.h"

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

#endif
