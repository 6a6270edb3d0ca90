// An allocator that counts the bytes that it has out. Any thread may use it.
#ifndef TERRANE_WORLD_STREAM_COUNTING_ALLOCATOR_H
#define TERRANE_WORLD_STREAM_COUNTING_ALLOCATOR_H

#include <stdatomic.h>
#include <terrane/base.h>

struct counting_allocator {
    trn_allocator allocator;
    const trn_allocator *inner;
    atomic_size_t bytes;
};

// The counter must stay where it is.
void counting_allocator_init(struct counting_allocator *counter, const trn_allocator *inner);

#endif
