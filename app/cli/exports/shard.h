// Which part of a tiled export this process writes.
#ifndef TERRANE_CLI_EXPORTS_SHARD_H
#define TERRANE_CLI_EXPORTS_SHARD_H

#include "cli/frame/command.h"

#include <terrane/export.h>

// Reads --shard, or for `auto` the variables of MPI or Slurm. False after a message.
bool shard_read(struct call *call, trn_export_options *export);

#endif
