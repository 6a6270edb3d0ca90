#include "support/testing.h"

static void *allocate(void *context, size_t bytes) {
    struct test_allocator *allocator = context;
    void *memory = ++allocator->calls == allocator->failing_call ? NULL : malloc(bytes);
    allocator->live += memory != NULL;
    return memory;
}

static void release(void *context, void *memory) {
    struct test_allocator *allocator = context;
    allocator->live--;
    free(memory);
}

void test_allocator_init(struct test_allocator *allocator, long failing_call) {
    *allocator = (struct test_allocator){.allocator = {allocate, release, allocator},
                                         .failing_call = failing_call};
}
