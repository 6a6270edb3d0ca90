// The world of every_stage.yaml.
#ifndef TERRANE_TESTS_EVERY_STAGE_H
#define TERRANE_TESTS_EVERY_STAGE_H

#include "support/testing.h"

// Holds the ground at the origin, with the caves below it and the trees above.
#define EVERY_STAGE_BOX ((trn_box){0, 32, 0, 32, 96, 32})

enum every_stage_water { ONLY_SEA, WITH_WATERSHEDS, WITH_RAINFALL };

// What these point to lasts as long as the program.
trn_world_options every_stage_options(enum every_stage_water water);

#endif
