// shaders/panels.glsl reads what this writes.
#include "view/panels.h"

#include <stdlib.h>

enum { PANEL_MARK = 7 }; // in place of a quad's face

static uint32_t pack_box(trn_shape_box box) {
    uint32_t bits = 0;
    for (int axis = 0; axis < 3; axis++) {
        bits |= (uint32_t)box.low[axis] << 5 * axis | (uint32_t)box.high[axis] << 5 * (3 + axis);
    }
    return bits;
}

bool panels_upload(const struct pool *pool, uint32_t first, const trn_mesh *mesh,
                   trn_error *error) {
    uint32_t count = mesh->panel_count;
    if (count == 0) {
        return true;
    }
    trn_quad *items = calloc(count, ITEMS_PER_PANEL * sizeof *items);
    if (!items) {
        return view_out_of_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        trn_panel panel = mesh->panels[i];
        trn_color paint = panel.paint;
        uint32_t details = count + 2 * i;
        items[i] = (trn_quad){first + details, PANEL_MARK << 5 | (uint32_t)panel.occlusion << 8};
        items[details] = (trn_quad){
            (uint32_t)(panel.x | panel.y << 5 | panel.z << 10) | (uint32_t)panel.block << 20,
            (uint32_t)(panel.facing | panel.is_turned << 2 | panel.face << 5)};
        items[details + 1] = (trn_quad){
            pack_box(panel.box), (uint32_t)(paint.red | paint.green << 8 | paint.blue << 16) |
                                     (uint32_t)paint.alpha << 24};
    }
    pool_write(pool, first, ITEMS_PER_PANEL * count, items);
    free(items);
    return true;
}
