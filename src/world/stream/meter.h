// An allocator that counts the bytes that it has out. Any thread may use it.
#ifndef TERRANE_WORLD_STREAM_METER_H
#define TERRANE_WORLD_STREAM_METER_H

#include <stdatomic.h>
#include <terrane/base.h>

struct meter {
    trn_allocator allocator;
    const trn_allocator *inner;
    atomic_size_t bytes;
};

// The meter must stay where it is.
void meter_init(struct meter *meter, const trn_allocator *inner);

#endif
