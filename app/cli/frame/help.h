// The help that the program prints, made from the commands' tables.
#ifndef TERRANE_CLI_HELP_H
#define TERRANE_CLI_HELP_H

#include "cli/frame/commands.h"

#include <stdio.h>

// With a `group`, the list has only the commands whose first word it is.
void help_print_list(FILE *stream, const char *group);
void help_print_command(const struct command *command);

#endif
