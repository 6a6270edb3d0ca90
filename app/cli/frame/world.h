// The world that the common options name. command.h declares the calls that open it.
#ifndef TERRANE_CLI_WORLD_H
#define TERRANE_CLI_WORLD_H

#include "cli/frame/call.h"

// False, after a message, if edits could not be saved.
bool call_close_world(struct call *call);

#endif
