// The river network as GeoJSON.
#ifndef TERRANE_IO_GEOJSON_H
#define TERRANE_IO_GEOJSON_H

#include <terrane/rivers.h>
#include <terrane/tools_output.h>

// Writes a FeatureCollection with a LineString for each reach that touches the box's footprint.
bool geojson_write_rivers(trn_world *world, const trn_box *box, struct output *output,
                          trn_progress progress, trn_error *error);

#endif
