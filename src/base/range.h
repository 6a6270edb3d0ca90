// The numbers from one to another, both included.
#ifndef TERRANE_BASE_RANGE_H
#define TERRANE_BASE_RANGE_H

struct range {
    float low, high;
};

#endif
