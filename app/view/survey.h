// A coarse heightmap around a place, with what covers the ground and whether the sun reaches it.
#ifndef TERRANE_VIEW_SURVEY_H
#define TERRANE_VIEW_SURVEY_H

#include <terrane/terrane.h>

// Blocks between spots.
enum { SURVEY_STEP = 32 };

enum cover { COVER_BARE, COVER_GROWTH, COVER_RIVER, COVER_STILL_WATER, COVER_COUNT };

struct spot {
    float height;
    float sunlight; // from 0, in shadow, to 1, facing the sun
    enum cover cover;
};

struct survey {
    int64_t x, z; // of the first spot
    int size;
    struct spot *spots;
};

// Covers `radius` blocks each way. Destroy the survey even if this fails.
bool survey_create(struct survey *survey, trn_world *world, trn_vector middle, double radius,
                   double hour, trn_error *error);
void survey_destroy(struct survey *survey);

// The nearest spot.
struct spot survey_at(const struct survey *survey, double x, double z);

#endif
