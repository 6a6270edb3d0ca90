// Sponge schematics, versions 2 and 3: gzipped NBT. Minecraft's axes are Terrane's.
//
// The blocks are one array whose length comes first but is known only at the end. So the file's
// opening is a stored deflate block, which can be written again in place, and the palette, whose
// order NBT leaves free, follows the array.
#include "io/export/bytes.h"
#include "io/export/names.h"

#include <zlib.h>

enum { TAG_END, TAG_SHORT = 2, TAG_INT, TAG_BYTE_ARRAY = 7, TAG_COMPOUND = 10, TAG_INT_ARRAY };
enum {
    DATA_VERSION = 3700, // Minecraft 1.20.4; later ones rename old blocks by themselves
    SIDE_LIMIT = UINT16_MAX,
    ONE_BYTE_INDICES = 128,
    SLAB_BLOCKS = 1 << 26,
    RUN_BLOCKS = 1 << 14,
    OPENING_BYTES = 256,
    COMPRESSION_LEVEL = 3,
};

struct schematic {
    struct export *export;
    struct game_names *names;
    struct output *output;
    trn_box box;
    int16_t *index_of; // by block: -1 until it is met
    trn_block *palette;
    int palette_count;
    uint64_t data_bytes;

    z_stream deflater;
    uLong checksum; // of what has gone through the deflater
};

static const char *minecraft_name(const trn_block_info *block) {
    return block->minecraft_name;
}

static const struct game minecraft = {.title = "Minecraft",
                                      .key = "minecraft",
                                      .prefix = "minecraft:",
                                      .leaf_state = "[persistent=true]",
                                      .air = "air",
                                      .last_resort = "stone",
                                      .name_of = minecraft_name};

static bool prepare(struct export *export) {
    trn_box box = export_largest_box(export);
    if (max_int64(box.height, max_int64(box.width, box.depth)) > SIDE_LIMIT) {
        return error_set(export->error, TRN_BEYOND_LIMIT,
                         "the limit for a .schem file is %d blocks a side", SIDE_LIMIT);
    }
    // The length of the array is a signed 32-bit number.
    if (!export_limit_volume(export, INT32_MAX, "use --tile")) {
        return false;
    }
    export->plan = game_names_create(export, &minecraft);
    return export->plan &&
           export_describe(export, "version", json_integer(export->options.schematic_version));
}

static uint8_t *put_tag(uint8_t *at, int type, const char *name) {
    return put_bytes(put_big_16(put_8(at, (unsigned)type), (unsigned)strlen(name)), name,
                     strlen(name));
}

// Everything before the array's first byte.
static uint8_t *put_opening(uint8_t *at, const struct schematic *schematic, uint64_t data_bytes) {
    int version = schematic->export->options.schematic_version;
    at = version == 3 ? put_tag(at, TAG_COMPOUND, "") : at;
    at = put_tag(at, TAG_COMPOUND, "Schematic");
    at = put_big_32(put_tag(at, TAG_INT, "Version"), (uint32_t)version);
    at = put_big_32(put_tag(at, TAG_INT, "DataVersion"), DATA_VERSION);
    at = put_big_16(put_tag(at, TAG_SHORT, "Width"), (unsigned)schematic->box.width);
    at = put_big_16(put_tag(at, TAG_SHORT, "Height"), (unsigned)schematic->box.height);
    at = put_big_16(put_tag(at, TAG_SHORT, "Length"), (unsigned)schematic->box.depth);
    at = put_big_32(put_tag(at, TAG_INT_ARRAY, "Offset"), 3);
    at = put_big_32(put_big_32(put_big_32(at, 0), 0), 0);
    at = version == 3 ? put_tag(at, TAG_COMPOUND, "Blocks") : at;
    return put_big_32(put_tag(at, TAG_BYTE_ARRAY, version == 3 ? "Data" : "BlockData"),
                      (uint32_t)data_bytes);
}

struct opening {
    uint8_t bytes[OPENING_BYTES]; // gzip's header, a stored block's header, then NBT
    size_t length;
    uLong checksum;
    unsigned nbt_length;
};

static struct opening make_opening(const struct schematic *schematic, uint64_t data_bytes) {
    static const uint8_t gzip_header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 0xff};
    struct opening opening;
    uint8_t *block = put_bytes(opening.bytes, gzip_header, sizeof gzip_header), *nbt = block + 5;
    uint8_t *end = put_opening(nbt, schematic, data_bytes);
    opening.length = (size_t)(end - opening.bytes);
    opening.nbt_length = (unsigned)(end - nbt);
    opening.checksum = crc32(0, nbt, opening.nbt_length);
    put_little_16(put_little_16(put_8(block, 0), opening.nbt_length), ~opening.nbt_length);
    return opening;
}

static bool deflate_bytes(struct schematic *schematic, uint8_t *start, const uint8_t *end,
                          int flush) {
    z_stream *deflater = &schematic->deflater;
    deflater->next_in = start;
    deflater->avail_in = (uInt)(end - start);
    schematic->checksum = crc32(schematic->checksum, start, deflater->avail_in);
    bool written;
    do {
        uint8_t packed[RUN_BLOCKS];
        deflater->next_out = packed;
        deflater->avail_out = sizeof packed;
        deflate(deflater, flush);
        written = output_write(schematic->output, packed, sizeof packed - deflater->avail_out);
    } while (written && deflater->avail_out == 0);
    deflater->next_in = deflater->next_out = NULL;
    return written;
}

static int add_to_palette(struct schematic *schematic, trn_block block) {
    trn_block first = schematic->names->first[block];
    schematic->names->is_used[block] = true;
    int index = 0;
    while (index < schematic->palette_count && schematic->palette[index] != first) {
        index++;
    }
    schematic->palette[index] = first;
    schematic->palette_count += index == schematic->palette_count;
    return schematic->index_of[block] = (int16_t)index;
}

static bool write_indices(struct schematic *schematic, const trn_block *blocks, int64_t count) {
    bool written = true;
    for (int64_t first = 0; written && first < count; first += RUN_BLOCKS) {
        uint8_t bytes[2 * RUN_BLOCKS], *at = bytes;
        for (int64_t i = first; i < min_int64(first + RUN_BLOCKS, count); i++) {
            int index = schematic->index_of[blocks[i]];
            index = index < 0 ? add_to_palette(schematic, blocks[i]) : index;
            at = index < ONE_BYTE_INDICES ? put_8(at, index)
                                          : put_8(put_8(at, index | 0x80), index >> 7);
        }
        schematic->data_bytes += (uint64_t)(at - bytes);
        written = deflate_bytes(schematic, bytes, at, Z_NO_FLUSH);
    }
    return written && (schematic->data_bytes <= INT32_MAX ||
                       error_set(schematic->export->error, TRN_BEYOND_LIMIT,
                                 "the limit for a .schem file's blocks is 2 GiB; use --tile"));
}

static bool write_blocks(struct schematic *schematic) {
    struct export *export = schematic->export;
    trn_box box = schematic->box, slab = box;
    int64_t layers = CHUNK_SIZE;
    while (layers > 1 && layers * box.width * box.depth > SLAB_BLOCKS) {
        layers /= 2;
    }
    int64_t rows = min_int64(box.depth, SLAB_BLOCKS / box.width);
    trn_block *blocks = EXPORT_NEW(export, trn_block, layers * rows * box.width);
    double done = 0;
    for (slab.y = box.y; blocks && slab.y < box.y + box.height; slab.y += slab.height) {
        slab.height = length_to_multiple(slab.y, box.y + box.height, layers);
        for (slab.z = box.z; slab.z < box.z + box.depth; slab.z += slab.depth) {
            slab.depth = min_int64(rows, box.z + box.depth - slab.z);
            done += box_volume(slab);
            if (!trn_world_read(export->world, &slab, blocks, export->error) ||
                !write_indices(schematic, blocks, (int64_t)box_volume(slab)) ||
                !export_report(export, done / box_volume(box))) {
                return false;
            }
        }
    }
    return blocks;
}

static bool write_palette(struct schematic *schematic) {
    uint8_t bytes[GAME_NAME_LIMIT + 32];
    bool written =
        deflate_bytes(schematic, bytes, put_tag(bytes, TAG_COMPOUND, "Palette"), Z_NO_FLUSH);
    for (int i = 0; written && i < schematic->palette_count; i++) {
        const char *name = schematic->names->names[schematic->palette[i]];
        written = deflate_bytes(schematic, bytes,
                                put_big_32(put_tag(bytes, TAG_INT, name), (uint32_t)i), Z_NO_FLUSH);
    }
    uint8_t *at = put_8(bytes, TAG_END);
    if (schematic->export->options.schematic_version == 3) {
        at = put_8(put_8(at, TAG_END), TAG_END);
    } else {
        at = put_big_32(put_tag(at, TAG_INT, "PaletteMax"), (uint32_t)schematic->palette_count);
    }
    return written && deflate_bytes(schematic, bytes, put_8(at, TAG_END), Z_FINISH);
}

static bool write_stream(struct schematic *schematic) {
    uint64_t likely_bytes = (uint64_t)box_volume(schematic->box);
    struct opening opening = make_opening(schematic, likely_bytes);
    if (!output_write(schematic->output, opening.bytes, opening.length) ||
        !write_blocks(schematic) || !write_palette(schematic)) {
        return false;
    }
    opening = make_opening(schematic, schematic->data_bytes);
    uLong deflated = schematic->deflater.total_in;
    uint8_t trailer[8];
    uLong checksum = crc32_combine(opening.checksum, schematic->checksum, (z_off_t)deflated);
    put_little_32(put_little_32(trailer, (uint32_t)checksum),
                  (uint32_t)(opening.nbt_length + deflated));
    return output_write(schematic->output, trailer, sizeof trailer) &&
           (schematic->data_bytes == likely_bytes ||
            output_write_at(schematic->output, 0, opening.bytes, opening.length));
}

static bool write_schem(struct export *export, trn_box box, const char *path) {
    struct schematic schematic = {.export = export, .names = export->plan, .box = box};
    size_t block_count = schematic.names->block_count;
    schematic.index_of = EXPORT_NEW(export, int16_t, block_count);
    schematic.palette = EXPORT_NEW(export, trn_block, block_count);
    if (!schematic.index_of || !schematic.palette ||
        deflateInit2(&schematic.deflater, COMPRESSION_LEVEL, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        return error_out_of_memory(export->error);
    }
    memset(schematic.index_of, 0xff, block_count * sizeof *schematic.index_of);
    schematic.output = export_open(export, path);
    bool written = schematic.output && write_stream(&schematic);
    deflateEnd(&schematic.deflater);
    return output_finish(schematic.output, written, export->error);
}

const struct exporter schem_exporter = {
    .format = {.name = "schem",
               .summary = "a schematic for Minecraft's WorldEdit",
               .options = TAKES("--schem-version", "--tile")},
    .prepare = prepare,
    .write = write_schem,
    .conclude = game_names_report,
};
