// Prints the heights of a few kilometres of land as a picture in characters.
// Usage: heightmap [SEED]
#include <stdio.h>
#include <stdlib.h>
#include <terrane/terrane.h>

enum { WIDTH = 72, DEPTH = 24, STEP = 96 };

static char symbol_for(const trn_column *column) {
    static const char rising[] = ".:-=+*#%@";
    int band = column->y / 48;
    return column->has_water ? '~' : rising[band < 0 ? 0 : band > 8 ? 8 : band];
}

int main(int count, char **arguments) {
    trn_error error;
    trn_world_options options = {.size = sizeof options,
                                 .preset = "earth",
                                 .seed = trn_seed_from_text(count > 1 ? arguments[1] : "1")};
    trn_world *world = trn_world_create(&options, &error);

    static trn_column columns[DEPTH * WIDTH] = {{.size = sizeof(trn_column)}};
    trn_grid grid = {.width = WIDTH, .depth = DEPTH, .step = STEP};
    // A coarse grid shows the land at its own scale. A single column is exact.
    trn_column origin = {.size = sizeof origin};
    bool read = world && trn_world_columns(world, &grid, columns, &error) &&
                trn_world_column(world, 0, 0, &origin, &error);
    trn_world_destroy(world);
    if (!read) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }

    for (int z = 0; z < DEPTH; z++) {
        for (int x = 0; x < WIDTH; x++) {
            putchar(symbol_for(&columns[z * WIDTH + x]));
        }
        putchar('\n');
    }
    printf("the ground at 0,0 is at y = %d\n", origin.y);
    return EXIT_SUCCESS;
}
