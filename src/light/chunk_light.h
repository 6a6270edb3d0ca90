// A chunk's light at rest. It never changes, so whoever has one reads it with no lock. Its layers
// are masks for each binary digit, and those that are all dark or all bright take no room.
#ifndef TERRANE_LIGHT_CHUNK_LIGHT_H
#define TERRANE_LIGHT_CHUNK_LIGHT_H

#include "light/field.h"

struct chunk_light;

size_t chunk_light_bytes(const struct light_field *field);
// Writes a field's light into that many bytes, which hold no pointers.
struct chunk_light *chunk_light_pack(const struct light_field *field, void *memory);

// `index` is from chunk_index.
trn_light chunk_light_get(const struct chunk_light *light, int index);

#endif
