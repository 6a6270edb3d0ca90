// Decodes PNG files with libspng: grey, colour or palette, of any depth, interlaced or not.
#include "recipe/image.h"

#include <spng.h>

// libspng's allocator takes no context, so the host's cannot be handed to it. What it holds for the
// length of one call is bounded instead.
enum { CHUNK_BYTE_LIMIT = 16 << 20 };

static bool refuse(int code, trn_error *error) {
    if (code == SPNG_EMEM) {
        return error_out_of_memory(error);
    }
    if (code == SPNG_ESIGNATURE) {
        return error_set(error, TRN_BAD_RECIPE, "it is not a PNG file");
    }
    if (code == SPNG_IO_EOF) {
        return error_set(error, TRN_BAD_RECIPE, "the PNG file is cut short");
    }
    return error_set(error, TRN_BAD_RECIPE, "the PNG file is damaged (%s)", spng_strerror(code));
}

static bool decode(spng_ctx *decoder, struct arena *arena, int side_limit, struct image *image,
                   trn_error *error) {
    struct spng_ihdr header;
    int code = spng_get_ihdr(decoder, &header);
    if (code) {
        return refuse(code, error);
    }
    if (header.width > (uint32_t)side_limit || header.height > (uint32_t)side_limit) {
        return error_set(error, TRN_BAD_RECIPE, "it is %u x %u pixels, and the limit is %d x %d",
                         header.width, header.height, side_limit, side_limit);
    }
    size_t count = (size_t)header.width * header.height;
    struct image_pixel *pixels = ARENA_TAKE(arena, struct image_pixel, count);
    if (!pixels) {
        return error_out_of_memory(error);
    }
    code = spng_decode_image(decoder, pixels, count * sizeof *pixels, SPNG_FMT_RGBA16,
                             SPNG_DECODE_TRNS);
    if (code) {
        return refuse(code, error);
    }
    *image = (struct image){(int)header.width, (int)header.height, pixels};
    return true;
}

bool image_decode(struct arena *arena, const trn_file *file, int side_limit, struct image *image,
                  trn_error *error) {
    if (file->byte_count == 0) {
        return error_set(error, TRN_BAD_RECIPE, "the file is empty");
    }
    spng_ctx *decoder = spng_ctx_new(0);
    if (!decoder) {
        return error_out_of_memory(error);
    }
    spng_set_chunk_limits(decoder, CHUNK_BYTE_LIMIT, CHUNK_BYTE_LIMIT);
    int code = spng_set_png_buffer(decoder, file->bytes, file->byte_count);
    bool decoded = code ? refuse(code, error) : decode(decoder, arena, side_limit, image, error);
    spng_ctx_free(decoder);
    return decoded;
}

struct image image_read_into(struct arena *arena, struct entry entry, int side_limit) {
    struct image image = {0};
    const trn_file *file = entry_file(entry, NULL);
    trn_error cause;
    if (!file || image_decode(arena, file, side_limit, &image, &cause)) {
        return image;
    }
    if (cause.status == TRN_OUT_OF_MEMORY) {
        error_out_of_memory(entry.reader->error);
        entry.reader->failed = true;
    } else {
        entry_fail(entry, "cannot use the image \"%s\": %s", file->name, cause.message);
    }
    return image;
}
