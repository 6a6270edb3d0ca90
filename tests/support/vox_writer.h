// Writes .vox files for tests, chunk by chunk, from the format's specification. Z is up.
#ifndef TERRANE_TESTS_VOX_WRITER_H
#define TERRANE_TESTS_VOX_WRITER_H

#include "support/testing.h"

struct vox_writer {
    uint8_t bytes[1 << 17];
    size_t count, chunk_start;
};

struct vox_cell {
    uint8_t x, y, z, color;
};

void vox_begin(struct vox_writer *writer);
void vox_add_model(struct vox_writer *writer, int size_x, int size_y, int size_z,
                   const struct vox_cell *cells, int count);
// Colour i is (i, 255 - i, 7).
void vox_add_palette(struct vox_writer *writer);
// A dictionary is written as "key=value;key=value".
void vox_add_transform(struct vox_writer *writer, int id, const char *attributes, int child,
                       int layer, const char *frame);
void vox_add_group(struct vox_writer *writer, int id, const int *children, int count);
void vox_add_shape(struct vox_writer *writer, int id, int model);
void vox_add_layer(struct vox_writer *writer, int id, const char *attributes);

// For any other chunk.
void vox_open_chunk(struct vox_writer *writer, const char *id);
void vox_put_integer(struct vox_writer *writer, int32_t value);
void vox_put_dictionary(struct vox_writer *writer, const char *pairs);
void vox_close_chunk(struct vox_writer *writer);

// The file so far.
trn_file vox_file(const struct vox_writer *writer, const char *name);

#endif
