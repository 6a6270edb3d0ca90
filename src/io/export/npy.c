// NumPy's .npy, version 1: a padded header that is a Python literal, then the array.
#include "io/export/bytes.h"
#include "io/export/exporter.h"

#include <inttypes.h>
#include <stdio.h>

// The file is in layers, but chunks are cheapest to make a stack at a time. So the box is read in
// bricks, and each brick's rows go to their places.
enum { HEADER_BYTES = 128, BRICK_WIDTH = 2048, BRICK_HEIGHT = 256, BRICK_DEPTH = CHUNK_SIZE };
static const double BLOCK_LIMIT = 0x1p40;

static bool prepare(struct export *export) {
    static const char *const classes[] = {[TRN_CLASS_AIR] = "air",
                                          [TRN_CLASS_SOLID] = "solid",
                                          [TRN_CLASS_CLEAR] = "clear",
                                          [TRN_CLASS_PLANT] = "plant",
                                          [TRN_CLASS_LIQUID] = "liquid"};
    json_t *blocks = json_array();
    const trn_block_info *block;
    for (int id = 0; (block = trn_world_block_info(export->world, (trn_block)id)); id++) {
        json_t *entry = json_pack("{si ss ss}", "id", id, "name", block->name, "class",
                                  classes[block->block_class]);
        if (block->is_falling) {
            entry = json_with_member(entry, "falling", json_true());
        }
        if (block->liquid != 0 && block->liquid != id) {
            entry = json_with_member(entry, "liquid", json_integer(block->liquid));
        }
        blocks = json_with_item(blocks, entry);
    }
    return export_describe(export, "blocks", blocks) &&
           export_limit_volume(export, BLOCK_LIMIT, "use --tile");
}

static bool write_header(struct output *output, trn_box box) {
    static const uint8_t magic[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0};
    uint8_t header[HEADER_BYTES];
    uint8_t *text = put_little_16(put_bytes(header, magic, sizeof magic), HEADER_BYTES - 10);
    size_t room = (size_t)(header + HEADER_BYTES - text);
    int length = snprintf((char *)text, room,
                          "{'descr': '<u2', 'fortran_order': False, 'shape': (%" PRId64 ", %" PRId64
                          ", %" PRId64 "), }",
                          box.height, box.depth, box.width);
    memset(text + length, ' ', room - length);
    header[HEADER_BYTES - 1] = '\n';
    return output_write_at(output, 0, header, sizeof header);
}

static bool write_brick(struct output *output, trn_box box, trn_box brick,
                        const trn_block *blocks) {
    int64_t rows_at_once = brick.width == box.width ? brick.depth : 1;
    for (int64_t y = 0; y < brick.height; y++) {
        for (int64_t z = 0; z < brick.depth; z += rows_at_once) {
            int64_t row = (brick.y + y - box.y) * box.depth + brick.z + z - box.z;
            if (!output_write_at(
                    output, HEADER_BYTES + (row * box.width + brick.x - box.x) * sizeof *blocks,
                    blocks + (y * brick.depth + z) * brick.width,
                    rows_at_once * brick.width * sizeof *blocks)) {
                return false;
            }
        }
    }
    return true;
}

static bool write_blocks(struct export *export, struct output *output, trn_box box) {
    trn_block *blocks = EXPORT_NEW(export, trn_block,
                                   min_int64(box.width, BRICK_WIDTH) * BRICK_DEPTH *
                                       min_int64(box.height, BRICK_HEIGHT));
    double done = 0;
    trn_box brick;
    for (brick.z = box.z; blocks && brick.z < box.z + box.depth; brick.z += brick.depth) {
        brick.depth = length_to_multiple(brick.z, box.z + box.depth, BRICK_DEPTH);
        for (brick.x = box.x; brick.x < box.x + box.width; brick.x += brick.width) {
            brick.width = box.width <= BRICK_WIDTH
                              ? box.width
                              : length_to_multiple(brick.x, box.x + box.width, BRICK_WIDTH);
            for (brick.y = box.y; brick.y < box.y + box.height; brick.y += brick.height) {
                brick.height = length_to_multiple(brick.y, box.y + box.height, BRICK_HEIGHT);
                done += box_volume(brick);
                if (!trn_world_read(export->world, &brick, blocks, export->error) ||
                    !write_brick(output, box, brick, blocks) ||
                    !export_report(export, done / box_volume(box))) {
                    return false;
                }
            }
        }
    }
    return blocks;
}

static bool write_npy(struct export *export, trn_box box, const char *path) {
    struct output *output = export_open(export, path);
    bool written =
        output &&
        output_reserve(output, HEADER_BYTES + (uint64_t)box_volume(box) * sizeof(trn_block)) &&
        write_header(output, box) && write_blocks(export, output, box);
    return output_finish(output, written, export->error);
}

const struct exporter npy_exporter = {
    .format = {.name = "npy", .summary = "block ids for NumPy", .options = TAKES("--tile")},
    .is_described = true,
    .prepare = prepare,
    .write = write_npy,
};
