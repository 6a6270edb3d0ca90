// The history, and the file under an editor that others also write to.
#include "editor/model/document.h"
#include "editor/model/strings.h"
#include "support/system.h"
#include "support/testing.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_bytes(const char *path, const char *bytes, size_t count) {
    FILE *file = fopen(path, "wb");
    expect(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0, "cannot write %s",
           path);
}

static void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

static void expect_bytes(const char *path, const char *bytes, size_t count) {
    char found[256];
    FILE *file = fopen(path, "rb");
    expect(file, "there is no %s", path);
    assert_int_equal(fread(found, 1, sizeof found, file), count);
    assert_memory_equal(found, bytes, count);
    fclose(file);
}

static struct document *open_with(const char *text) {
    write_text("a.yaml", text);
    struct document *document = document_open("a.yaml", "", NULL);
    expect(document, "cannot open it");
    return document;
}

static void step(struct document *document, const char *text) {
    assert_true(document_change(document, text, NULL));
    document_end_step(document);
}

static bool settle(struct document *document) {
    assert_false(document_watch(document));
    return document_watch(document);
}

TEST(a_drag_is_one_step_of_the_history) {
    struct document *document = open_with("0");
    assert_true(document_change(document, "1", NULL));
    step(document, "2");
    step(document, "3");
    assert_true(document_change(document, "4", NULL));
    step(document, "3");
    document_undo(document);
    assert_string_equal(document_text(document), "2");
    document_undo(document);
    assert_false(document_can_undo(document) || document_is_modified(document));
    document_redo(document);
    assert_string_equal(document_text(document), "2");
    step(document, "5");
    assert_false(document_can_redo(document));
    document_close(document);
}

TEST(a_long_history_forgets_its_oldest_steps) {
    struct document *document = open_with("0");
    for (int i = 1; i <= HISTORY_STEP_LIMIT + 50; i++) {
        step(document, numeral_of(i, 0).text);
    }
    while (document_can_undo(document)) {
        document_undo(document);
    }
    assert_string_equal(document_text(document), "50");
    document_close(document);
}

#define BYTES(text) text, sizeof(text) - 1

TEST(a_file_keeps_its_encoding) {
    static const struct {
        const char *before;
        size_t before_count;
        const char *after;
        size_t after_count;
    } cases[] = {
        {BYTES("\xef\xbb\xbfs: 1 #\xc2\xa0\r\n"), BYTES("\xef\xbb\xbfs: 2 #\xc2\xa0\r\n")},
        {BYTES("\xff\xfes\0:\0 \0001\0\x3c\xd8\x0d\xdf"),
         BYTES("\xff\xfes\0:\0 \0002\0\x3c\xd8\x0d\xdf")},
        {BYTES("\xfe\xff\0s\0:\0 \0001\0\n"), BYTES("\xfe\xff\0s\0:\0 \0002\0\n")},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_bytes("a.yaml", cases[i].before, cases[i].before_count);
        struct document *document = document_open("a.yaml", "", NULL);
        char *text = string_splice(document_text(document), (trn_text_span){3, 4}, "2");
        step(document, text);
        assert_true(document_save(document, "a.yaml", false, NULL));
        expect_bytes("a.yaml", cases[i].after, cases[i].after_count);
        free(text);
        document_close(document);
    }
}

TEST(other_encodings_are_refused_with_their_line) {
    write_text("a.yaml", "s: 1\r\n# \xe9");
    trn_error error;
    assert_null(document_open("a.yaml", "", &error));
    expect_text(error.message, "a.yaml:2:3: ");
    expect_text(error.message, "save as UTF-8");
}

TEST(a_file_saved_elsewhere_is_reloaded_and_that_can_be_undone) {
    struct document *document = open_with("old");
    write_text("a.yaml", "written");
    assert_true(settle(document));
    assert_string_equal(document_text(document), "written");

    assert_int_equal(rename("a.yaml", "b.yaml"), 0);
    assert_false(settle(document));
    assert_true(document_is_modified(document));
    write_text("b.yaml", "renamed");
    assert_int_equal(rename("b.yaml", "a.yaml"), 0);
    assert_true(settle(document));
    assert_string_equal(document_text(document), "renamed");
    assert_false(document_is_modified(document));
    document_undo(document);
    assert_string_equal(document_text(document), "written");
    document_close(document);
}

TEST(neither_side_of_a_conflict_is_lost_unasked) {
    struct document *document = open_with("old");
    step(document, "mine");
    write_text("a.yaml", "theirs");
    trn_error error;
    assert_false(document_save(document, "a.yaml", false, &error));
    assert_int_equal(error.status, TRN_BUSY);
    expect_bytes("a.yaml", BYTES("theirs"));
    assert_false(settle(document));
    assert_true(document_has_conflict(document));
    assert_string_equal(document_text(document), "mine");

    assert_true(document_save(document, "a.yaml", true, NULL));
    expect_bytes("a.yaml", BYTES("mine"));
    assert_false(settle(document) || document_has_conflict(document));
    document_close(document);
}

TEST(a_copy_does_not_replace_a_file_unasked) {
    struct document *document = document_open(NULL, "copy", NULL);
    write_text("a.yaml", "other");
    assert_false(document_save(document, "a.yaml", false, NULL));
    assert_null(document_path(document));
    assert_true(document_save(document, "b.yaml", false, NULL));
    assert_string_equal(document_path(document), "b.yaml");
    expect_bytes("b.yaml", BYTES("copy"));
    document_close(document);
}

TEST(a_save_that_fails_halfway_leaves_the_old_file) {
    struct document *document = open_with("old");
    step(document, "more than the disk will take");
    limit_file_size(8);
    bool saved = document_save(document, "a.yaml", false, NULL);
    limit_file_size(UINT64_MAX);
    assert_false(saved);
    assert_true(document_is_modified(document));
    expect_bytes("a.yaml", BYTES("old"));
    document_close(document);
}

TEST(saving_through_a_link_keeps_the_link_and_the_mode) {
    write_text("b.yaml", "old");
    assert_int_equal(chmod("b.yaml", 0640), 0);
    make_link("b.yaml", "a.yaml");
    struct document *document = document_open("a.yaml", "", NULL);
    step(document, "new");
    assert_true(document_save(document, "a.yaml", false, NULL));
    struct stat status;
    assert_true(stat("b.yaml", &status) == 0 && (status.st_mode & 0777) == 0640);
    expect_bytes("b.yaml", BYTES("new"));
    document_close(document);
}

TEST(what_is_not_a_text_file_is_refused) {
    trn_error error;
    write_bytes("a.yaml", BYTES("\x89PNG\0\0\0"));
    assert_null(document_open("a.yaml", "", &error));
    expect_text(error.message, "a.yaml:1:1: this is not UTF-8 text");
    write_bytes("a.yaml", BYTES("\xff\xfes\0\n\0\x3c\xd8s\0")); // half of a surrogate pair
    assert_null(document_open("a.yaml", "", &error));
    expect_text(error.message, "a.yaml:2:1: this is not UTF-8 text");
    assert_null(document_open(".", "", &error));
    expect_text(error.message, "not an ordinary file");
}

static int remove_files(void **state) {
    (void)state;
    unlink("a.yaml");
    unlink("b.yaml");
    return 0;
}

#define WITH_FILES(test) cmocka_unit_test_teardown(test, remove_files)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FILES(a_drag_is_one_step_of_the_history),
        WITH_FILES(a_long_history_forgets_its_oldest_steps),
        WITH_FILES(a_file_keeps_its_encoding),
        WITH_FILES(other_encodings_are_refused_with_their_line),
        WITH_FILES(a_file_saved_elsewhere_is_reloaded_and_that_can_be_undone),
        WITH_FILES(neither_side_of_a_conflict_is_lost_unasked),
        WITH_FILES(a_copy_does_not_replace_a_file_unasked),
        WITH_FILES(a_save_that_fails_halfway_leaves_the_old_file),
        WITH_FILES(saving_through_a_link_keeps_the_link_and_the_mode),
        WITH_FILES(what_is_not_a_text_file_is_refused),
    };
    char folder[] = "/tmp/terrane-editor-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        return 1;
    }
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    // Only an empty folder can be removed, so this also finds a file left half written.
    return failures + (chdir("/") != 0 || rmdir(folder) != 0);
}
