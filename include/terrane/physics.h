// Raycasts and collision.
#ifndef TERRANE_PHYSICS_H
#define TERRANE_PHYSICS_H

#include "world.h"

#endif
