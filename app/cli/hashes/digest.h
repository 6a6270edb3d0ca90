// A quick digest of a box's blocks.
#ifndef TERRANE_CLI_DIGEST_H
#define TERRANE_CLI_DIGEST_H

#include <terrane/blocks.h>

// The order in which chunks are asked for. It never changes the digest.
enum digest_order { DIGEST_FORWARD, DIGEST_REVERSE, DIGEST_SHUFFLE };

struct digest_options {
    trn_box box; // one that trn_box_check accepts
    enum digest_order order;
    trn_progress progress;
};

// Depends on each block's id and position and on nothing else. It finds accidents, not forgeries.
bool digest_box(trn_world *world, const struct digest_options *options, uint64_t *digest,
                trn_error *error);

#endif
