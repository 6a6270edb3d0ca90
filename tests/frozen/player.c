// Saves a player in a world file, which no command can do without a window.
// Usage: frozen_player FILE   (scripts/freeze runs it)
#include <stdio.h>
#include <terrane/world_file.h>

int main(int count, char **arguments) {
    trn_error error = {.message = "usage: frozen_player FILE"};
    trn_world_file *file =
        count == 2 ? trn_world_file_open(arguments[1], TRN_ACCESS_WRITE, NULL, &error) : NULL;
    if (file) {
        trn_player player = {sizeof player, {-33.25, 140, 1e12 + 0.5}, 135, -20.5, true};
        trn_world_file_set_player(file, &player);
    }
    if (!file || !trn_world_file_close(file, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
