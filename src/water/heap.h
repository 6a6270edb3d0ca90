// A binary heap of nodes, lowest first. A key holds the height above the index, so ties always fall
// the same way.
#ifndef TERRANE_WATER_HEAP_H
#define TERRANE_WATER_HEAP_H

#include <stdint.h>
#include <string.h>

struct heap {
    uint64_t *keys;
    int count;
};

static inline void heap_push(struct heap *heap, float height, int node) {
    uint32_t bits;
    memcpy(&bits, &height, sizeof bits);
    bits = bits >> 31 ? ~bits : bits | UINT32_C(1) << 31;
    uint64_t key = (uint64_t)bits << 32 | (uint32_t)node;
    int at = heap->count++;
    for (; at > 0 && heap->keys[(at - 1) / 2] > key; at = (at - 1) / 2) {
        heap->keys[at] = heap->keys[(at - 1) / 2];
    }
    heap->keys[at] = key;
}

static inline int heap_pop(struct heap *heap) {
    uint64_t *keys = heap->keys;
    uint64_t lowest = keys[0], last = keys[--heap->count];
    int at = 0;
    for (int child = 1; child < heap->count; child = 2 * at + 1) {
        child += keys[child + 1] < keys[child];
        if (keys[child] >= last) {
            break;
        }
        keys[at] = keys[child];
        at = child;
    }
    keys[at] = last;
    return (int)(uint32_t)lowest;
}

#endif
