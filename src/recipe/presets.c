// The recipes in recipes/, compiled into the library.
#include <terrane/world.h>

extern const trn_preset embedded_presets[];

const trn_preset *trn_preset_at(size_t index) {
    for (const trn_preset *preset = embedded_presets; preset->name; preset++) {
        if (index-- == 0) {
            return preset;
        }
    }
    return NULL;
}
