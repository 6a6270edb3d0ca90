// What is drawn over the view: crosshair, block bar, read-out, notices and the panels.
#ifndef TERRANE_PLAY_HUD_H
#define TERRANE_PLAY_HUD_H

#include "play/game.h"

void hud_draw(const struct game *game, struct viewport viewport);
// The block that the panel of blocks shows at a place in the window; air for none.
trn_block hud_block_at(const struct game *game, int x, int y);

#endif
