#include "support/every_stage.h"

#include "support/images.h"

trn_world_options every_stage_options(enum every_stage_water water) {
    static const trn_setting settings[] = {{"water_model", ONLY_SEA},
                                           {"water_model", WITH_WATERSHEDS},
                                           {"water_model", WITH_RAINFALL}};
    static trn_file image;
    if (!image.bytes) {
        image = test_four_colors();
    }
    return (trn_world_options){.size = sizeof(trn_world_options),
                               .recipe_path = SOURCE_FOLDER "/tests/support/every_stage.yaml",
                               .files = &image,
                               .file_count = 1,
                               .settings = &settings[water],
                               .setting_count = 1};
}
