// Raises a tower at the spawn by one storey each time it runs, in a file that `terrane play` opens.
// Usage: edits FILE
#include <stdio.h>
#include <stdlib.h>
#include <terrane/terrane.h>
#include <terrane/world_file.h>

enum { STOREY = 4 };

static trn_world_file *open_or_create(const char *path, trn_error *error) {
    trn_world_file *file = trn_world_file_open(path, TRN_ACCESS_WRITE, NULL, error);
    if (file || error->status != TRN_NOT_FOUND) {
        return file;
    }
    trn_world *fresh = trn_world_create(NULL, error);
    bool created = fresh && trn_world_file_create(path, fresh, error);
    trn_world_destroy(fresh);
    return created ? trn_world_file_open(path, TRN_ACCESS_WRITE, NULL, error) : NULL;
}

static bool add_storey(trn_world *world, int *storeys, trn_error *error) {
    trn_block stone, found;
    trn_position top;
    if (!trn_world_block_named(world, "stone", &stone, error) ||
        !trn_world_spawn(world, &top, error)) {
        return false;
    }
    for (*storeys = 1;; ++*storeys, top.y += STOREY) {
        if (!trn_world_get(world, top, &found, error)) {
            return false;
        }
        if (found != stone) {
            return trn_world_fill(world, &(trn_box){top.x, top.y, top.z, 3, STOREY, 3}, stone, NULL,
                                  error);
        }
    }
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("Usage: edits FILE\n", stderr);
        return 2;
    }
    trn_error error;
    int storeys = 0;
    trn_world_file *file = open_or_create(arguments[1], &error);
    // Once the flush has returned, no crash can lose the edit.
    bool saved = file && add_storey(trn_world_file_world(file), &storeys, &error) &&
                 trn_world_file_flush(file, &error);
    trn_world_file_close(file, NULL);
    if (!saved) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("storeys: %d\n", storeys);
    return EXIT_SUCCESS;
}
