// Decodes PNG files with libspng: grey, colour or palette, of any depth, interlaced or not.
#include "recipe/image.h"

#include "base/limits.h"

#include <assert.h>
#include <spng.h>
#include <string.h>

enum {
    OPENING_BYTES = 33, // the signature and the header
    CHUNK_HEAD_BYTES = 8,
    CHUNK_FRAME_BYTES = 12,
};

struct decoder {
    spng_ctx *png;
    const uint8_t *bytes;
    size_t byte_count, at, next_chunk;
};

// Of the optional chunks only tRNS, the transparency, is of use here. libspng would inflate
// comments and colour profiles, of which a few bytes can become millions, so it is never shown
// them.
static void skip_ancillary_chunks(struct decoder *decoder) {
    while (decoder->at == decoder->next_chunk &&
           decoder->byte_count - decoder->at >= CHUNK_HEAD_BYTES) {
        const uint8_t *head = decoder->bytes + decoder->at, *type = head + 4;
        size_t length = (size_t)head[0] << 24 | (size_t)head[1] << 16 | head[2] << 8 | head[3];
        decoder->next_chunk += length + CHUNK_FRAME_BYTES;
        bool is_ancillary = type[0] >= 'a' && memcmp(type, "tRNS", 4) != 0;
        if (is_ancillary) {
            bool is_whole = decoder->next_chunk <= decoder->byte_count;
            decoder->at = is_whole ? decoder->next_chunk : decoder->byte_count;
        }
    }
}

// After the opening, libspng never reads across the start of a chunk.
static int give_bytes(spng_ctx *png, void *context, void *bytes, size_t count) {
    (void)png;
    struct decoder *decoder = context;
    skip_ancillary_chunks(decoder);
    if (count > decoder->byte_count - decoder->at) {
        return SPNG_IO_EOF;
    }
    memcpy(bytes, decoder->bytes + decoder->at, count);
    decoder->at += count;
    return 0;
}

// Returns libspng's code. Free `png` either way. Its allocator takes no context, so the host's
// cannot be handed to it; it holds a few rows.
static int start(struct decoder *decoder, const trn_file *file, struct spng_ihdr *header) {
    errno = 0;
    *decoder = (struct decoder){spng_ctx_new(0), file->bytes, file->byte_count,
                                .next_chunk = OPENING_BYTES};
    int code = decoder->png ? spng_set_png_stream(decoder->png, give_bytes, decoder) : SPNG_EMEM;
    return code ? code : spng_get_ihdr(decoder->png, header);
}

#define CANNOT_USE "cannot use the image \"%s\": "

// When zlib runs out of memory libspng reports a damaged file, and only errno tells them apart.
static void fail(struct image_file image, int code) {
    const char *name = image.file->name;
    if (code == SPNG_EMEM || errno == ENOMEM) {
        entry_fail_with(image.entry, &(trn_error){.status = TRN_OUT_OF_MEMORY});
    } else if (image.file->byte_count == 0) {
        entry_fail(image.entry, CANNOT_USE "the file is empty", name);
    } else if (code == SPNG_ESIGNATURE) {
        entry_fail(image.entry, CANNOT_USE "it is not a PNG file", name);
    } else if (code == SPNG_IO_EOF) {
        entry_fail(image.entry, CANNOT_USE "the PNG file is cut short", name);
    } else {
        entry_fail(image.entry, CANNOT_USE "the PNG file is damaged (%s)", name,
                   spng_strerror(code));
    }
}

struct image_file image_open(struct entry entry, int side_limit, enum total total) {
    struct image_file image = {entry, .file = entry_file(entry, NULL)};
    if (!image.file) {
        return image;
    }
    struct decoder decoder;
    struct spng_ihdr header = {0};
    int code = start(&decoder, image.file, &header);
    spng_ctx_free(decoder.png);
    if (code) {
        fail(image, code);
    } else if (header.width > (uint32_t)side_limit || header.height > (uint32_t)side_limit) {
        entry_fail(entry, CANNOT_USE "it is %u x %u pixels, and the limit is %d x %d",
                   image.file->name, header.width, header.height, side_limit, side_limit);
    } else if (entry_add_to_total(entry, total, (size_t)header.width * header.height)) {
        return (struct image_file){entry, image.file, (int)header.width, (int)header.height};
    }
    return (struct image_file){entry, NULL, 0, 0};
}

// Where the next scanline's pixels lie.
static struct image_run next_run(spng_ctx *png, const struct spng_ihdr *header) {
    static const uint8_t starts[] = {0, 4, 0, 2, 0, 1, 0}, steps[] = {8, 8, 4, 4, 2, 2, 1}; // Adam7
    struct spng_row_info row = {0};
    spng_get_row_info(png, &row);
    struct image_run run = {.y = (int)row.row_num, .step = 1};
    if (header->interlace_method) {
        run.x = starts[row.pass];
        run.step = steps[row.pass];
    }
    run.count = ((int)header->width - run.x + run.step - 1) / run.step;
    return run;
}

void image_decode(struct image_file image, void (*take)(void *context, struct image_run run),
                  void *context) {
    const trn_allocator *allocator = image.entry.reader->arena->allocator;
    size_t width = (size_t)image.width;
    struct image_pixel *row = MEMORY_NEW(allocator, struct image_pixel, width);
    struct decoder decoder = {0};
    struct spng_ihdr header;
    int code = row ? start(&decoder, image.file, &header) : SPNG_EMEM;
    code = code ? code
                : spng_decode_image(decoder.png, NULL, 0, SPNG_FMT_RGBA16,
                                    SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE);
    while (!code && entry_ok(image.entry)) {
        struct image_run run = next_run(decoder.png, &header);
        run.pixels = row;
        code = spng_decode_scanline(decoder.png, row, width * sizeof *row);
        if (!code || code == SPNG_EOI) {
            take(context, run);
        }
    }
    if (code && code != SPNG_EOI) {
        fail(image, code);
    }
    spng_ctx_free(decoder.png);
    memory_release(allocator, row);
}

struct waiting_texture {
    struct image_file image;
    struct image_pixel *pixels;
    struct waiting_texture *next;
};

struct image image_read_texture(struct entry entry) {
    struct image_file image = image_open(entry, TEXTURE_LIMIT, TOTAL_TEXTURE_PIXELS);
    if (!image.file) {
        return (struct image){0};
    }
    struct reader *reader = entry.reader;
    struct waiting_texture *texture = ARENA_TAKE(reader->arena, struct waiting_texture, 1);
    struct image_pixel *pixels =
        ARENA_TAKE(reader->arena, struct image_pixel, image.width * image.height);
    if (!texture || !pixels) {
        fail(image, SPNG_EMEM);
        return (struct image){0};
    }
    *texture = (struct waiting_texture){image, pixels, reader->waiting_textures};
    reader->waiting_textures = texture;
    return (struct image){image.width, image.height, pixels};
}

static void keep_run(void *context, struct image_run run) {
    const struct waiting_texture *texture = context;
    for (int i = 0; i < run.count; i++) {
        assert(run.x + i * run.step < texture->image.width && run.y < texture->image.height);
        texture->pixels[run.y * texture->image.width + run.x + i * run.step] = run.pixels[i];
    }
}

void image_decode_textures(struct reader *reader) {
    for (struct waiting_texture *texture = reader->waiting_textures;
         texture && !reader->has_stopped; texture = texture->next) {
        image_decode(texture->image, keep_run, texture);
    }
}
