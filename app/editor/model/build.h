// A recipe's text made into worlds, which the preview's threads and the 3D view share.
#ifndef TERRANE_EDITOR_BUILD_H
#define TERRANE_EDITOR_BUILD_H

#include <stdatomic.h>
#include <terrane/terrane.h>

struct build_source {
    const char *text;
    const char *path; // beside which its images and models lie; may be NULL
    uint64_t seed;
    int32_t threads;
    bool allow_outside_files;
};

struct build {
    trn_world *world;
    // The same without erosion and rivers, which is far quicker; `world` itself if it has none.
    trn_world *sketch;
    uint64_t serial; // of the text that it was made from

    atomic_int holders;
    trn_budget *budget; // of both worlds
};

// The caller holds the result.
struct build *build_create(const struct build_source *source, uint64_t serial, trn_error *error);

// These accept NULL, from any thread. The last release destroys it.
struct build *build_hold(struct build *build);
void build_release(struct build *build);

// From now on, work in its worlds soon fails with TRN_CANCELLED.
void build_cancel(struct build *build);

#endif
