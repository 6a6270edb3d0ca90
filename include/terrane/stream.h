// Keeping the terrain around a viewer loaded.
#ifndef TERRANE_STREAM_H
#define TERRANE_STREAM_H

#include "world.h"

#endif
