// Finds views worth a picture.
#ifndef TERRANE_VIEW_VISTA_H
#define TERRANE_VIEW_VISTA_H

#include "view/renderer.h"

// Turns the scene's camera toward the best view from where it is, in the light of the scene's hour.
bool vista_turn(trn_world *world, struct scene *scene, trn_error *error);

// The same, but first moves the camera up to `radius` blocks along x and z, to a place `above`
// blocks over the ground that looks along water toward high land.
bool vista_search(trn_world *world, struct scene *scene, double radius, double above,
                  trn_error *error);

#endif
