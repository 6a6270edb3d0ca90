// How blocks look.
#ifndef TERRANE_MATERIALS_H
#define TERRANE_MATERIALS_H

#include "world.h"

#endif
