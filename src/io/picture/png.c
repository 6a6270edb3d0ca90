// PNG files, encoded a row at a time.

#include "base/error.h"
#include "io/picture/picture.h"

#include <spng.h>
#include <stdlib.h>
#include <string.h>

// Terrain is noisy: zlib's default level takes three times as long to save a few percent.
enum { COMPRESSION_LEVEL = 3 };

struct png_stream {
    struct output *output;
    spng_ctx *encoder;
    enum png_pixel pixel;
    int width;
    int status; // the encoder's last
    uint8_t row[];
};

static int write_bytes(spng_ctx *encoder, void *output, void *bytes, size_t count) {
    (void)encoder;
    return output_write(output, bytes, count) ? 0 : SPNG_IO_ERROR;
}

static int begin_image(struct png_stream *stream, int height) {
    struct spng_ihdr header = {
        .width = (uint32_t)stream->width,
        .height = (uint32_t)height,
        .bit_depth = stream->pixel == PNG_GREY_16 ? 16 : 8,
        .color_type = stream->pixel == PNG_COLOR_ALPHA ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA
                      : stream->pixel == PNG_COLOR     ? SPNG_COLOR_TYPE_TRUECOLOR
                                                       : SPNG_COLOR_TYPE_GRAYSCALE,
    };
    spng_ctx *encoder = stream->encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    if (!encoder) {
        return SPNG_EMEM;
    }
    spng_set_option(encoder, SPNG_IMG_COMPRESSION_LEVEL, COMPRESSION_LEVEL);
    spng_set_option(encoder, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_PAETH);
    int status = spng_set_png_stream(encoder, write_bytes, stream->output);
    status = status ? status : spng_set_ihdr(encoder, &header);
    return status ? status
                  : spng_encode_image(encoder, NULL, 0, SPNG_FMT_PNG,
                                      SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
}

struct png_stream *png_stream_open(const char *path, struct output_guard guard, int width,
                                   int height, enum png_pixel pixel, trn_error *error) {
    struct png_stream *stream = calloc(1, sizeof *stream + (size_t)width * 3);
    if (!stream) {
        error_out_of_memory(error);
        return NULL;
    }
    stream->width = width;
    stream->pixel = pixel;
    stream->output = output_open(path, guard, error);
    if (stream->output) {
        stream->status = begin_image(stream, height);
    }
    if (!stream->output || stream->status) {
        png_stream_finish(stream, false, error);
        return NULL;
    }
    return stream;
}

static int encode_row(struct png_stream *stream, const void *rows, size_t y) {
    size_t width = (size_t)stream->width;
    if (stream->pixel != PNG_COLOR) {
        size_t bytes = width * (stream->pixel == PNG_COLOR_ALPHA ? 4
                                : stream->pixel == PNG_GREY_16   ? 2
                                                                 : 1);
        return spng_encode_row(stream->encoder, (const uint8_t *)rows + y * bytes, bytes);
    }
    const trn_color *colors = (const trn_color *)rows + y * width;
    for (size_t x = 0; x < width; x++) {
        memcpy(&stream->row[x * 3], &colors[x], 3);
    }
    return spng_encode_row(stream->encoder, stream->row, width * 3);
}

bool png_stream_write(struct png_stream *stream, const void *rows, int row_count) {
    for (int y = 0; y < row_count && !stream->status; y++) {
        stream->status = encode_row(stream, rows, (size_t)y);
    }
    return !stream->status || stream->status == SPNG_EOI;
}

bool png_stream_finish(struct png_stream *stream, bool succeeded, trn_error *error) {
    if (!stream) {
        return false;
    }
    // zlib's settings are fixed, so it fails to start only for want of memory.
    if (stream->status == SPNG_EMEM || stream->status == SPNG_EZLIB_INIT) {
        succeeded = error_out_of_memory(error);
    } else if (stream->status != SPNG_EOI && (succeeded || stream->status)) {
        succeeded = error_set(error, TRN_FILE_ERROR, "cannot encode a PNG: %s",
                              stream->status ? spng_strerror(stream->status) : "rows are missing");
    }
    spng_ctx_free(stream->encoder);
    succeeded = output_finish(stream->output, succeeded, error);
    free(stream);
    return succeeded;
}

static bool is_opaque(const trn_picture *picture) {
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++) {
        if (picture->pixels[i].alpha != 255) {
            return false;
        }
    }
    return true;
}

bool trn_picture_save(const char *path, const trn_picture *picture, const trn_world *source,
                      trn_error *error) {
    if (picture->width < 1 || picture->height < 1) {
        return error_set(error, TRN_BAD_ARGUMENT, "a picture of %d x %d has no pixels",
                         picture->width, picture->height);
    }
    struct png_stream *stream =
        png_stream_open(path, (struct output_guard){.source = source}, picture->width,
                        picture->height, is_opaque(picture) ? PNG_COLOR : PNG_COLOR_ALPHA, error);
    return stream && png_stream_finish(
                         stream, png_stream_write(stream, picture->pixels, picture->height), error);
}
