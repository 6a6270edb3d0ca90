#include "cli/frame/json.h"

#include <inttypes.h>
#include <stdlib.h>

json_t *json_from_float(float value) {
    char text[32];
    snprintf(text, sizeof text, "%.7g", (double)value);
    json_t *number = json_real(strtod(text, NULL));
    return number ? number : json_null();
}

json_t *json_from_seed(uint64_t seed) {
    return json_sprintf("%" PRId64, (int64_t)seed);
}

json_t *json_from_text(const char *text) {
    return json_string_nocheck(text);
}

json_t *json_from_position(trn_position position) {
    return json_pack("[III]", (json_int_t)position.x, (json_int_t)position.y,
                     (json_int_t)position.z);
}

json_t *json_from_box(trn_box box) {
    return json_pack("[IIIIII]", (json_int_t)box.x, (json_int_t)box.y, (json_int_t)box.z,
                     (json_int_t)box.width, (json_int_t)box.height, (json_int_t)box.depth);
}

json_t *json_from_parameters(const trn_world *world) {
    const trn_world_info *info = trn_world_describe(world);
    json_t *parameters = json_object();
    for (size_t i = 0; i < info->setting_count; i++) {
        json_object_set_new(parameters, info->settings[i].name, json_real(info->settings[i].value));
    }
    return parameters;
}
