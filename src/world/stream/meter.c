#include "world/stream/meter.h"

#include <stdalign.h>

struct header {
    alignas(max_align_t) size_t bytes;
};

static void *allocate(void *context, size_t bytes) {
    struct meter *meter = context;
    bytes += sizeof(struct header);
    struct header *header = meter->inner->allocate(meter->inner->context, bytes);
    if (!header) {
        return NULL;
    }
    header->bytes = bytes;
    meter->bytes += bytes;
    return header + 1;
}

static void release(void *context, void *memory) {
    struct meter *meter = context;
    struct header *header = (struct header *)memory - 1;
    meter->bytes -= header->bytes;
    meter->inner->release(meter->inner->context, header);
}

void meter_init(struct meter *meter, const trn_allocator *inner) {
    meter->allocator = (trn_allocator){.allocate = allocate, .release = release, .context = meter};
    meter->inner = inner;
    atomic_init(&meter->bytes, 0);
}
