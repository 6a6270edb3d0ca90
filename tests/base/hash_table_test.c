#include "base/hash.h"
#include "base/hash_table.h"
#include "support/testing.h"

struct item {
    struct hash_link link;
    bool is_listed;
};

static void unlist(void *context, void *item) {
    (void)context;
    ((struct item *)item)->is_listed = false;
}

// Three items share each hash.
TEST(a_table_holds_just_what_was_added_and_not_removed) {
    enum { COUNT = 3000 };
    static struct item items[COUNT];
    struct hash_table table = {0};
    struct random random = {1};
    for (int step = 0; step < 10 * COUNT; step++) {
        int index = random_below(&random, COUNT);
        struct item *item = &items[index];
        uint64_t hash = hash_mix((uint64_t)index / 3);
        struct item *found = hash_table_first(&table, hash);
        for (; found && found != item; found = hash_table_next(&found->link)) {
            assert_int_equal((found - items) / 3, index / 3);
        }
        assert_int_equal(found != NULL, item->is_listed);
        if (found) {
            hash_table_remove(&table, &item->link);
        } else {
            assert_true(hash_table_add(&table, &item->link, hash, &memory_default));
        }
        item->is_listed = !found;
    }
    hash_table_destroy(&table, unlist, NULL, &memory_default);
    for (int i = 0; i < COUNT; i++) {
        assert_false(items[i].is_listed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_holds_just_what_was_added_and_not_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
