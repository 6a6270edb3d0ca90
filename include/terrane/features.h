// Finding biomes and structures.
#ifndef TERRANE_FEATURES_H
#define TERRANE_FEATURES_H

#include "world.h"

#endif
