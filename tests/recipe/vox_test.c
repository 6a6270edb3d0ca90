// The .vox reader, on other people's files and on files written here from the specification.
#include "base/hash.h"
#include "recipe/vox.h"
#include "support/vox_writer.h"

#include <stdio.h>

static struct vox_writer writer;
static struct arena arena;

static const struct vox_scene *read_written(void) {
    trn_error error;
    trn_file file = vox_file(&writer, "test.vox");
    const struct vox_scene *scene = vox_read(&file, (struct vox_options){0}, &arena, &error);
    expect(scene, "%s", error.message);
    return scene;
}

static void expect_written_refused(const char *part) {
    trn_error error;
    trn_file file = vox_file(&writer, "test.vox");
    expect(!vox_read(&file, (struct vox_options){0}, &arena, &error),
           "accepted, though it should say \"%s\"", part);
    expect_text(error.message, "test.vox: ");
    expect_text(error.message, part);
}

static trn_position find_color(const struct vox_scene *scene, int color) {
    for (int y = 0; y < scene->info.height; y++) {
        for (uint32_t i = scene->layer_starts[y]; i < scene->layer_starts[y + 1]; i++) {
            if (scene->voxels[i].color == color) {
                return (trn_position){scene->voxels[i].x, y, scene->voxels[i].z};
            }
        }
    }
    expect(false, "no voxel has colour %d", color);
}

static void expect_offset(const struct vox_scene *scene, int from, int to, int x, int y, int z) {
    trn_position a = find_color(scene, from);
    trn_position b = find_color(scene, to);
    expect(b.x - a.x == x && b.y - a.y == y && b.z - a.z == z,
           "colour %d lies at %d,%d,%d from colour %d, not at %d,%d,%d", to, (int)(b.x - a.x),
           (int)(b.y - a.y), (int)(b.z - a.z), from, x, y, z);
}

static void add_dot(int color) {
    vox_add_model(&writer, 1, 1, 1, &(struct vox_cell){0, 0, 0, (uint8_t)color}, 1);
}

static void expect_figures(char *row) {
    char path[512];
    snprintf(path, sizeof path, SOURCE_FOLDER "/../shared/vox/%s", strsep(&row, "\t"));
    trn_error error;
    trn_model_info info = {.size = sizeof info};
    char figures[128] = "refused\t\t\t\n";
    if (trn_model_describe(&(trn_file){.name = path}, NULL, &info, &error)) {
        snprintf(figures, sizeof figures, "%u\t%d,%d,%d\t%u\t%d\n", info.voxel_count, info.width,
                 info.height, info.depth, info.instance_count, info.has_palette);
    }
    expect(row && strcmp(figures, row) == 0, "%s gives %s", path, figures);
}

TEST(public_files_give_their_expected_figures) {
    FILE *table = fopen(SOURCE_FOLDER "/../shared/vox/expected.tsv", "r");
    if (!table) {
        skip();
        return;
    }
    char row[256];
    int rows = 0;
    for (; fgets(row, sizeof row, table); rows++) {
        if (rows > 0) {
            expect_figures(row);
        }
    }
    fclose(table);
    assert_true(rows > 10);
}

TEST(colors_1_and_255_are_not_off_by_one) {
    vox_begin(&writer);
    vox_add_model(&writer, 2, 1, 1, (struct vox_cell[]){{0, 0, 0, 1}, {1, 0, 0, 255}}, 2);
    const struct vox_scene *plain = read_written();
    vox_add_palette(&writer);
    const struct vox_scene *painted = read_written();
    expect_offset(painted, 1, 255, 1, 0, 0);
    assert_memory_equal(&painted->info.colors[1].color, (&(trn_color){1, 254, 7, 255}), 4);
    assert_memory_equal(&painted->info.colors[255].color, (&(trn_color){255, 0, 7, 255}), 4);

    // Entries of the specification's table, which is written as 0xAABBGGRR.
    static const uint32_t defaults[][2] = {{1, 0xffffffff},   {2, 0xffccffff},   {7, 0xffffccff},
                                           {37, 0xffffffcc},  {215, 0xff330000}, {216, 0xff0000ee},
                                           {226, 0xff00ee00}, {236, 0xffee0000}, {246, 0xffeeeeee},
                                           {255, 0xff111111}};
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        trn_color color = plain->info.colors[defaults[i][0]].color;
        assert_int_equal(0xff000000 | color.blue << 16 | color.green << 8 | color.red,
                         defaults[i][1]);
    }
}

TEST(a_right_handed_tripod_stays_right_handed) {
    vox_begin(&writer);
    vox_add_model(&writer, 2, 2, 2,
                  (struct vox_cell[]){{0, 0, 0, 9}, {1, 0, 0, 1}, {0, 1, 0, 2}, {0, 0, 1, 3}}, 4);
    const struct vox_scene *scene = read_written();
    expect_offset(scene, 9, 1, 1, 0, 0);
    expect_offset(scene, 9, 2, 0, 0, -1); // x cross -z is y
    expect_offset(scene, 9, 3, 0, 1, 0);
}

// The cell is floor(R * (v + 0.5 - floor(size / 2)) + t), here with a whole matrix.
TEST(every_rotation_places_even_and_odd_sizes_by_the_formula) {
    const int size[3] = {4, 5, 2};
    const int voxel[3] = {3, 1, 0};
    const int shift[3] = {20, -9, 31};
    int rotations = 0;
    for (int bits = 0; bits < 128; bits++) {
        int columns[3] = {bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)};
        if (columns[0] == 3 || columns[1] == 3 || columns[0] == columns[1]) {
            continue;
        }
        int cell[3];
        for (int row = 0; row < 3; row++) {
            double sum = shift[row];
            for (int column = 0; column < 3; column++) {
                int entry = column != columns[row] ? 0 : bits >> (4 + row) & 1 ? -1 : 1;
                sum += entry * (voxel[column] + 0.5 - floor(size[column] / 2.0));
            }
            cell[row] = (int)floor(sum);
        }
        char frame[64];
        snprintf(frame, sizeof frame, "_r=%d;_t=20 -9 31", bits);
        vox_begin(&writer);
        add_dot(1);
        vox_add_model(&writer, 4, 5, 2, &(struct vox_cell){3, 1, 0, 2}, 1);
        vox_add_group(&writer, 0, (int[]){1, 2}, 2);
        vox_add_shape(&writer, 1, 0);
        vox_add_transform(&writer, 2, "", 3, -1, frame);
        vox_add_shape(&writer, 3, 1);
        expect_offset(read_written(), 1, 2, cell[0], cell[2], -cell[1]);
        rotations++;
    }
    assert_int_equal(rotations, 48);
}

TEST(a_parent_turns_its_childs_offset) {
    vox_begin(&writer);
    add_dot(1);
    add_dot(2);
    vox_add_transform(&writer, 0, "", 1, -1, "_r=17"); // x becomes y
    vox_add_group(&writer, 1, (int[]){2, 3}, 2);
    vox_add_shape(&writer, 2, 0);
    vox_add_transform(&writer, 3, "", 4, -1, "_t=10 0 3");
    vox_add_shape(&writer, 4, 1);
    expect_offset(read_written(), 1, 2, 0, 3, -10);
}

static void write_scene_with_hidden_parts(void) {
    vox_begin(&writer);
    add_dot(1);
    add_dot(2);
    vox_add_transform(&writer, 0, "", 1, -1, "");
    vox_add_group(&writer, 1, (int[]){2, 3, 4, 5}, 4);
    vox_add_transform(&writer, 2, "_name=seen", 6, 0, "");
    vox_add_transform(&writer, 3, "_hidden=1", 6, 0, "_t=5 0 0");
    vox_add_transform(&writer, 4, "", 6, 1, "_t=0 5 0");
    vox_add_transform(&writer, 5, "_hidden=0", 7, 0, "");
    vox_add_shape(&writer, 6, 0);
    vox_add_shape(&writer, 7, 1);
    vox_add_layer(&writer, 1, "_hidden=1");
    vox_add_layer(&writer, 0, "_hidden=0");
    vox_open_chunk(&writer, "NEWS");
    vox_put_integer(&writer, 5);
    vox_close_chunk(&writer);
}

TEST(hidden_parts_are_left_out_and_the_later_of_two_voxels_wins) {
    write_scene_with_hidden_parts();
    const struct vox_scene *scene = read_written();
    assert_int_equal(scene->info.instance_count, 2);
    assert_int_equal(scene->info.voxel_count, 1);
    assert_int_equal(scene->info.colors[2].voxel_count, 1);
}

TEST(only_the_first_frame_is_read) {
    vox_begin(&writer);
    add_dot(1);
    add_dot(2);
    assert_int_equal(read_written()->info.colors[1].voxel_count, 1);
    assert_int_equal(read_written()->info.instance_count, 1);

    vox_open_chunk(&writer, "nSHP");
    vox_put_integer(&writer, 0);
    vox_put_dictionary(&writer, "");
    vox_put_integer(&writer, 2);
    vox_put_integer(&writer, 0);
    vox_put_dictionary(&writer, "_f=8");
    vox_put_integer(&writer, 1);
    vox_put_dictionary(&writer, "_f=0");
    vox_close_chunk(&writer);
    assert_int_equal(read_written()->info.colors[2].voxel_count, 1);
}

TEST(a_file_cut_anywhere_is_refused) {
    write_scene_with_hidden_parts();
    while (--writer.count >= 4) {
        expect_written_refused("truncated");
    }
    expect_written_refused("not a MagicaVoxel file");
}

TEST(broken_scene_graphs_are_refused) {
    vox_begin(&writer);
    add_dot(1);
    vox_add_transform(&writer, 0, "", 1, -1, "");
    expect_written_refused("node 1, which the file does not have");
    vox_add_group(&writer, 1, (int[]){2, 0}, 2);
    vox_add_shape(&writer, 2, 0);
    expect_written_refused("cycle");
    vox_add_shape(&writer, 2, 0);
    expect_written_refused("two nodes have the id 2");

    vox_begin(&writer);
    add_dot(1);
    vox_add_shape(&writer, 0, 1);
    expect_written_refused("model 1, which the file does not have");
    vox_add_transform(&writer, 1, "", 0, -1, "_r=5");
    expect_written_refused("nTRN chunk at byte");
}

// Each group holds the next one twice.
static void write_doubling_scene(int levels, int voxel_count) {
    static struct vox_cell cells[4096];
    vox_begin(&writer);
    vox_add_model(&writer, 1, 1, 1, cells, voxel_count);
    for (int level = 0; level < levels; level++) {
        vox_add_group(&writer, level, (int[]){level + 1, level + 1}, 2);
    }
    vox_add_shape(&writer, levels, 0);
}

TEST(enormous_scenes_are_refused) {
    write_doubling_scene(60, 0);
    expect_written_refused("expands to more than");
    write_doubling_scene(200, 0);
    expect_written_refused("nodes deep");
    write_doubling_scene(13, 4096);
    expect_written_refused("more than 16777216 voxels");

    vox_begin(&writer);
    vox_add_model(&writer, INT32_MAX, 1, 1, &(struct vox_cell){0}, 1);
    expect_written_refused("a side of 2147483647");

    vox_begin(&writer);
    add_dot(1);
    vox_add_group(&writer, 0, (int[]){1, 2}, 2);
    vox_add_transform(&writer, 1, "", 2, -1, "_t=2147483647 0 0");
    vox_add_shape(&writer, 2, 0);
    expect_written_refused("2147483648 x 1 x 1");
}

TEST(damage_gives_a_scene_or_a_message) {
    struct random random = {1};
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
        write_scene_with_hidden_parts();
        for (int change = 0; change <= round % 3; change++) {
            int at = random_below(&random, (int)writer.count);
            writer.bytes[at] =
                (uint8_t)(round % 2 ? random_next(&random) : random_next(&random) % 8);
        }
        // A copy of the exact size lets a sanitizer see any read past the end.
        void *copy = memcpy(malloc(writer.count), writer.bytes, writer.count);
        trn_error error;
        trn_model_info info = {.size = sizeof info};
        if (trn_model_describe(&(trn_file){"test.vox", copy, writer.count}, NULL, &info, &error)) {
            assert_in_range(info.voxel_count, 0, 4);
        } else {
            expect_text(error.message, "test.vox: ");
            refused++;
        }
        free(copy);
    }
    assert_in_range(refused, 1000, 2900);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(public_files_give_their_expected_figures),
        cmocka_unit_test(colors_1_and_255_are_not_off_by_one),
        cmocka_unit_test(a_right_handed_tripod_stays_right_handed),
        cmocka_unit_test(every_rotation_places_even_and_odd_sizes_by_the_formula),
        cmocka_unit_test(a_parent_turns_its_childs_offset),
        cmocka_unit_test(hidden_parts_are_left_out_and_the_later_of_two_voxels_wins),
        cmocka_unit_test(only_the_first_frame_is_read),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(broken_scene_graphs_are_refused),
        cmocka_unit_test(enormous_scenes_are_refused),
        cmocka_unit_test(damage_gives_a_scene_or_a_message),
    };
    arena = arena_make(&memory_default, 1 << 16);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_destroy(&arena);
    return failures;
}
