// Anchors, and edits on their way to a peer, while memory runs out.
#include "allocation/subjects.h"
#include "support/job_queue.h"

#include <terrane/anchors.h>
#include <terrane/sync.h>

static bool load(trn_anchors *anchors, struct job_queue *queue, trn_error *error) {
    bool has_started = trn_anchors_update(anchors, error);
    job_queue_run_all(queue);
    return has_started && trn_anchors_wait(anchors, error);
}

static void serve(struct trial *trial) {
    static struct job_queue queue;
    job_queue_init(&queue);
    trn_world_options options = subject_options(trial);
    options.threads = 1;
    options.job_system = &queue.system;
    trn_world *world = trn_world_create(&options, NULL), *client = subject_create(trial), *loaded;
    trn_anchors *anchors;
    SURVIVE(trial, loaded = trn_world_without_waiting(world, &trial->error));
    SURVIVE(trial, anchors = trn_anchors_create(world, NULL, &trial->error));
    SURVIVE(trial, trn_anchors_place(anchors, 1, &(trn_box){40, -4, 0, 1, 1, 1}, &trial->error));
    SURVIVE(trial, trn_anchors_place(anchors, 1, &(trn_box){0, -4, 0, 4, 8, 4}, &trial->error));
    SURVIVE(trial, load(anchors, &queue, &trial->error));
    trn_anchors_statistics statistics = {.size = sizeof statistics};
    trn_anchors_measure(anchors, &statistics);
    NOTE(trial, statistics);

    const trn_position hole = {1, -1, 1}, chunk = {0, -1, 0};
    trn_edit edit = {sizeof edit, &(trn_block_change){hole, NOTHING}, 1,
                     &(trn_record){NULL, {2, -1, 40}, "gold", 4}, 1};
    SURVIVE(trial, trn_world_edit(loaded, &edit, &trial->error));
    SURVIVE(trial, load(anchors, &queue, &trial->error));
    trn_light light;
    SURVIVE(trial, trn_world_light(loaded, hole, &light, &trial->error));
    NOTE(trial, light);

    for (trn_position at = chunk; at.z < 2; at.z++) {
        uint8_t bytes[64];
        size_t count;
        SURVIVE(trial, trn_world_encode_edits(world, at, true, bytes, sizeof bytes, &count,
                                              &trial->error));
        SURVIVE(trial, trn_world_apply_edits(client, at, bytes, count, &trial->error));
        trial_note(trial, bytes, count);
    }
    note_blocks(trial, client, subject_box(trial));
    trn_position changes[4];
    assert_int_equal(trn_world_poll_changes(client, &(uint64_t){0}, changes, 4), 2);

    trn_anchors_destroy(anchors);
    job_queue_run_all(&queue);
    trn_world_destroy(loaded);
    trn_world_destroy(world);
    trn_world_destroy(client);
}

TEST(a_server_and_its_client_are_the_same_after_any_failure) {
    struct subject subject = plain_subject();
    (getenv("TERRANE_THOROUGH") ? fail_each_request : fail_each_caller)(serve, &subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_and_its_client_are_the_same_after_any_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
