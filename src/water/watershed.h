// One watershed, solved whole: the eroded height at its nodes, and the courses of its water.
#ifndef TERRANE_WATER_WATERSHED_H
#define TERRANE_WATER_WATERSHED_H

#include "water/course.h"
#include "water/divides.h"

#define NOT_IN_WATERSHED INFINITY

struct watershed {
    trn_position name;
    struct plot nodes; // the first of them is the origin
    const float *heights;
    struct courses courses;
};

cache_maker watershed_make;

#endif
