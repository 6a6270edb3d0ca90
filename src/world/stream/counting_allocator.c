#include "world/stream/counting_allocator.h"

#include <stdalign.h>

struct header {
    alignas(max_align_t) size_t bytes;
};

static void *allocate(void *context, size_t bytes) {
    struct counting_allocator *counter = context;
    bytes += sizeof(struct header);
    struct header *header = counter->inner->allocate(counter->inner->context, bytes);
    if (!header) {
        return NULL;
    }
    header->bytes = bytes;
    counter->bytes += bytes;
    return header + 1;
}

static void release(void *context, void *memory) {
    struct counting_allocator *counter = context;
    struct header *header = (struct header *)memory - 1;
    counter->bytes -= header->bytes;
    counter->inner->release(counter->inner->context, header);
}

void counting_allocator_init(struct counting_allocator *counter, const trn_allocator *inner) {
    counter->allocator =
        (trn_allocator){.allocate = allocate, .release = release, .context = counter};
    counter->inner = inner;
    atomic_init(&counter->bytes, 0);
}
