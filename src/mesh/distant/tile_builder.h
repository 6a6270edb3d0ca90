// A distant tile's triangles while they are drawn, and what draws them.
#ifndef TERRANE_MESH_DISTANT_TILE_BUILDER_H
#define TERRANE_MESH_DISTANT_TILE_BUILDER_H

#include "mesh/distant/tile_samples.h"
#include "terrain/flora/standing.h"

// Once memory has run out, drawing does nothing more.
struct tile_builder {
    const struct tile_samples *samples;
    struct arena *scratch;
    trn_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, vertex_capacity, index_count, index_capacity;
    bool has_failed;
};

// Returns its index.
uint32_t tile_builder_vertex(struct tile_builder *builder, trn_vertex vertex);
// The corners run counter-clockwise, and the cut goes from the first to the third.
void tile_builder_quad(struct tile_builder *builder, uint32_t a, uint32_t b, uint32_t c,
                       uint32_t d);

// One face of a box.
struct panel {
    float low[3], high[3];
    trn_face face;
    trn_color color;
    float shades[4]; // the share of its ambient light that each corner lacks, in a quad's order
    uint8_t depth;   // or foliage
};

void tile_builder_panel(struct tile_builder *builder, const struct panel *panel);

// The vector may have any length but zero.
void vertex_set_normal(trn_vertex *vertex, float x, float y, float z);

void blocky_draw_land(struct tile_builder *builder);
void blocky_draw_water(struct tile_builder *builder);
// `tiles` are the four that the distant tile covers, [z][x]. Thin trunks are left out.
void blocky_draw_trees(struct tile_builder *builder, const struct placements *tiles);
void smooth_draw_land(struct tile_builder *builder);
void smooth_draw_water(struct tile_builder *builder);
void trees_draw(struct tile_builder *builder);

#endif
