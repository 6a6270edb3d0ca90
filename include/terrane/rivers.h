// The river network.
#ifndef TERRANE_RIVERS_H
#define TERRANE_RIVERS_H

#include "world.h"

#endif
