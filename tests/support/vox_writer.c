#include "support/vox_writer.h"

enum { HEADER_BYTES = 20 };

static void put_bytes(struct vox_writer *writer, const void *bytes, size_t count) {
    expect(writer->count + count <= sizeof writer->bytes, "the test's model is too large");
    memcpy(writer->bytes + writer->count, bytes, count);
    writer->count += count;
}

static void set_integer(uint8_t *bytes, uint32_t value) {
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> 8 * i);
    }
}

void vox_put_integer(struct vox_writer *writer, int32_t value) {
    uint8_t bytes[4];
    set_integer(bytes, (uint32_t)value);
    put_bytes(writer, bytes, sizeof bytes);
}

void vox_put_dictionary(struct vox_writer *writer, const char *pairs) {
    int count = 0;
    for (const char *at = pairs; *at; at++) {
        count += *at == '=';
    }
    vox_put_integer(writer, count);
    for (int i = 0; i < 2 * count; i++) {
        size_t length = strcspn(pairs, "=;");
        vox_put_integer(writer, (int32_t)length);
        put_bytes(writer, pairs, length);
        pairs += length + 1;
    }
}

void vox_open_chunk(struct vox_writer *writer, const char *id) {
    writer->chunk_start = writer->count;
    put_bytes(writer, id, 4);
    vox_put_integer(writer, 0);
    vox_put_integer(writer, 0);
}

void vox_close_chunk(struct vox_writer *writer) {
    set_integer(writer->bytes + writer->chunk_start + 4,
                (uint32_t)(writer->count - writer->chunk_start - 12));
    set_integer(writer->bytes + HEADER_BYTES - 4, (uint32_t)(writer->count - HEADER_BYTES));
}

void vox_begin(struct vox_writer *writer) {
    writer->count = 0;
    put_bytes(writer, "VOX ", 4);
    vox_put_integer(writer, 200);
    vox_open_chunk(writer, "MAIN");
}

void vox_add_model(struct vox_writer *writer, int size_x, int size_y, int size_z,
                   const struct vox_cell *cells, int count) {
    vox_open_chunk(writer, "SIZE");
    vox_put_integer(writer, size_x);
    vox_put_integer(writer, size_y);
    vox_put_integer(writer, size_z);
    vox_close_chunk(writer);
    vox_open_chunk(writer, "XYZI");
    vox_put_integer(writer, count);
    put_bytes(writer, cells, sizeof *cells * count);
    vox_close_chunk(writer);
}

void vox_add_palette(struct vox_writer *writer) {
    vox_open_chunk(writer, "RGBA");
    for (int color = 1; color <= 256; color++) {
        put_bytes(writer, (uint8_t[]){(uint8_t)color, (uint8_t)(255 - color), 7, 255}, 4);
    }
    vox_close_chunk(writer);
}

void vox_add_transform(struct vox_writer *writer, int id, const char *attributes, int child,
                       int layer, const char *frame) {
    vox_open_chunk(writer, "nTRN");
    vox_put_integer(writer, id);
    vox_put_dictionary(writer, attributes);
    vox_put_integer(writer, child);
    vox_put_integer(writer, -1);
    vox_put_integer(writer, layer);
    vox_put_integer(writer, 1);
    vox_put_dictionary(writer, frame);
    vox_close_chunk(writer);
}

void vox_add_group(struct vox_writer *writer, int id, const int *children, int count) {
    vox_open_chunk(writer, "nGRP");
    vox_put_integer(writer, id);
    vox_put_dictionary(writer, "");
    vox_put_integer(writer, count);
    for (int i = 0; i < count; i++) {
        vox_put_integer(writer, children[i]);
    }
    vox_close_chunk(writer);
}

void vox_add_shape(struct vox_writer *writer, int id, int model) {
    vox_open_chunk(writer, "nSHP");
    vox_put_integer(writer, id);
    vox_put_dictionary(writer, "");
    vox_put_integer(writer, 1);
    vox_put_integer(writer, model);
    vox_put_dictionary(writer, "");
    vox_close_chunk(writer);
}

void vox_add_layer(struct vox_writer *writer, int id, const char *attributes) {
    vox_open_chunk(writer, "LAYR");
    vox_put_integer(writer, id);
    vox_put_dictionary(writer, attributes);
    vox_put_integer(writer, -1);
    vox_close_chunk(writer);
}

trn_file vox_file(const struct vox_writer *writer, const char *name) {
    return (trn_file){name, writer->bytes, writer->count};
}
