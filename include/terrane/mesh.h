// Meshes of chunks and of distant terrain. Most hosts get them from stream.h.
//
// A chunk's mesh is packed quads, which a shader can draw as they are, plant instances, and panels
// for blocks that are not plain cubes. A distant tile's is coloured triangles. trn_geometry_create
// turns either into the plain arrays that an engine wants. Neither changes once it is made, and
// every call here is safe on any thread.
#ifndef TERRANE_MESH_H
#define TERRANE_MESH_H

#include "light.h"

// face / 2 is the axis, and face ^ 1 the opposite face.
typedef enum trn_face {
    TRN_FACE_NEGATIVE_X,
    TRN_FACE_POSITIVE_X,
    TRN_FACE_NEGATIVE_Y,
    TRN_FACE_POSITIVE_Y,
    TRN_FACE_NEGATIVE_Z,
    TRN_FACE_POSITIVE_Z,
} trn_face;
#define TRN_FACE_COUNT 6

// Solid blocks, clear blocks, and liquids. Draw a liquid's faces from both sides.
typedef enum trn_pass { TRN_PASS_OPAQUE, TRN_PASS_CUTOUT, TRN_PASS_LIQUID } trn_pass;
#define TRN_PASS_COUNT 3

// A rectangle of like faces. It spreads from its lowest block along two axes, u and v: z and y for
// a face along x, x and z for one along y, x and y for one along z. Its corners 0 to 3 lie at
// (u, v) = (0, 0), (width, 0), (0, height) and (width, height). Fields begin at the lowest bit:
//
//   low    x:5  y:5  z:5  width-1:5  block:12
//   high   height-1:5  face:3  occlusion:2 for each corner  daylight:4 for each corner
//   high   height-1:5  face:3  depth:8  flow_x:6  flow_z:6  daylight:4      (in TRN_PASS_LIQUID)
//
// Occlusion runs from 0, in the open, to 3, in a corner. Daylight is the sky light there, from 0
// to 15; for light that changes within a quad, see trn_mesh's own. Depth is in blocks. Flow is
// signed, in quarter blocks a second.
typedef struct trn_quad {
    uint32_t low, high;
} trn_quad;

typedef struct trn_plant {
    uint8_t x, y, z;  // its block within the chunk
    uint8_t daylight; // its sky light, from 0 to 15
    trn_block block;
    uint8_t turn;  // about y, in 256ths; the same for a whole stalk
    uint8_t reach; // leave it out beyond this many blocks, and plants thin evenly with distance
} trn_plant;

// A rectangle of the surface of a block that is not a plain cube, such as a stair or a log on its
// side. Its corners are numbered as a quad's, and its texture lies as a quad's would.
typedef struct trn_panel {
    uint8_t x, y, z;   // its block within the chunk
    uint8_t face;      // a trn_face
    trn_shape_box box; // flat along the face's axis
    trn_block block;   // the first of the block's states that has the same textures and glow
    uint8_t facing;    // a trn_facing
    bool is_turned;    // the texture's u and v change places
    uint8_t occlusion; // 2 bits for each corner, as in a quad
    uint8_t daylight;  // the sky light in front of it, from 0 to 15
    trn_color paint;   // unless its alpha is 0, a plain colour in place of texture, tint and glow
} trn_panel;

// A corner of distant terrain.
typedef struct trn_vertex {
    float x, y, z; // blocks from the mesh's origin
    int8_t normal[3];
    union {
        uint8_t depth;   // in TRN_PASS_LIQUID: in blocks
        uint8_t foliage; // on land: from 0 for bare ground to 255 for treetops
    };
    trn_color color; // tinted already; alpha is the ambient light that reaches it
} trn_vertex;

// Part of an array.
typedef struct trn_span {
    uint32_t first, count;
} trn_span;

// A mesh's tints are sampled this many times along x and z, from edge to edge: every 8 blocks.
#define TRN_TINT_SAMPLES 5

// A chunk's light is given for this many blocks along each axis: its own, and one on either side.
#define TRN_LIGHT_SAMPLES 34

// A chunk or a distant tile. The library's own.
typedef struct trn_mesh {
    // 0 for a chunk. Above that, a distant tile: TRN_CHUNK_SIZE << level blocks along x and z.
    int32_t level;
    trn_position origin; // a chunk's lowest corner; the same for a tile, but with y = 0
    trn_box bounds;      // holds all of it
    trn_color sky_color; // of the biomes at its middle
    size_t byte_count;   // of all its arrays

    // A chunk has these.
    const trn_quad *quads; // by pass, then by face
    uint32_t quad_count;
    trn_span quad_spans[TRN_PASS_COUNT][TRN_FACE_COUNT];
    const trn_plant *plants; // those of the longest reach first
    uint32_t plant_count;
    trn_color foliage_colors[TRN_TINT_SAMPLES][TRN_TINT_SAMPLES]; // [z][x]; blend between them
    trn_color water_colors[TRN_TINT_SAMPLES][TRN_TINT_SAMPLES];
    // Bit b of sight[a] is set if open space joins face a to face b. To cull caves, walk outward
    // from the camera's chunk through joined faces. A chunk with no mesh joins them all.
    uint8_t sight[TRN_FACE_COUNT];

    // A distant tile has these. Triangles are counter-clockwise, and none is in TRN_PASS_CUTOUT.
    const trn_vertex *vertices;
    uint32_t vertex_count;
    const uint32_t *indices;
    uint32_t index_count;
    trn_span index_spans[TRN_PASS_COUNT];

    // A chunk's blocks that are not plain cubes, by pass. None is in TRN_PASS_LIQUID.
    const trn_panel *panels;
    uint32_t panel_count;
    trn_span panel_spans[TRN_PASS_COUNT];

    // A chunk's light, in layers of TRN_LIGHT_SAMPLES^2 blocks, indexed [layer][z + 1][x + 1].
    // Layer 0 lies at y = -1 in the chunk. Only the layers of a span are there, and in the others
    // there is no light or nothing to draw. A solid cube has 0.
    trn_span sky_layers, block_layers;
    const uint8_t *sky_light;    // two blocks a byte, the first in the low bits; may be NULL
    const uint16_t *block_light; // each as trn_light's `color`; may be NULL

    // For each quad of TRN_PASS_LIQUID, from its first: how far to lower its corners, in sixteenths
    // of a block, 4 bits each with corner 0 lowest. NULL unless the chunk has running liquid, whose
    // quads are of one block each.
    const uint16_t *liquid_sags;
} trn_mesh;

// Reads those arrays at a block, counted from the mesh's origin. Gives no light beyond them.
TRN_API trn_light trn_mesh_light(const trn_mesh *mesh, int32_t x, int32_t y, int32_t z);

// How many of a mesh's plants, from the first, to draw at a distance in blocks.
TRN_API uint32_t trn_mesh_plants_within(const trn_mesh *mesh, double distance);

typedef struct trn_mesh_options {
    size_t size;
    trn_position at;     // any block in the chunk or the tile
    int32_t level;       // 0 for a chunk, and up to 12
    bool no_occlusion;   // leave ambient occlusion out of a chunk, which then has fewer quads
    const trn_box *clip; // for a chunk: treat all outside this box as air; may be NULL
} trn_mesh_options;

// Meshes one chunk, edits included, or one distant tile, on the calling thread. The mesh may be
// empty. Free it with trn_mesh_destroy, before the world. Fails as trn_world_read does.
TRN_API trn_mesh *trn_mesh_create(trn_world *world, const trn_mesh_options *options,
                                  trn_error *error);
// Only for a mesh from trn_mesh_create. Accepts NULL.
TRN_API void trn_mesh_destroy(trn_mesh *mesh);

// An engine's axes, units and winding. None of them mirrors the world.
typedef enum trn_convention {
    TRN_CONVENTION_GLTF,   // (x, y, z) in metres, counter-clockwise: Terrane's own, and OpenGL's
    TRN_CONVENTION_GODOT,  // (x, y, z) in metres, clockwise
    TRN_CONVENTION_UNITY,  // (x, y, -z) in metres, clockwise
    TRN_CONVENTION_UNREAL, // (x, z, y) in centimetres, wound for CreateMeshSection
} trn_convention;

// A place in Terrane's blocks as the engine has it, and back.
TRN_API trn_vector trn_vector_to_host(trn_convention convention, trn_vector vector);
TRN_API trn_vector trn_vector_from_host(trn_convention convention, trn_vector vector);

// Which of a block's textures a face shows.
typedef enum trn_facing { TRN_FACING_UP, TRN_FACING_SIDEWAYS, TRN_FACING_DOWN } trn_facing;

// Triangles that share a material. Collide with all but those in TRN_PASS_LIQUID.
typedef struct trn_section {
    trn_pass pass;
    trn_block block; // air for triangles that have no texture, but only `colors`
    trn_facing facing;
    uint32_t vertex_count, index_count;
    const float *positions; // 3 a vertex, from the geometry's origin
    const float *normals;   // 3 a vertex
    const float *uvs;       // 2 a vertex; they repeat each block, upright on a wall
    const float *colors;    // 4 a vertex: linear RGBA, with tint, occlusion and light
    const float *water; // 3 a vertex in TRN_PASS_LIQUID, or NULL: flow along u and v, then depth
    const uint32_t *indices;
} trn_section;

typedef struct trn_instance {
    float position[3]; // the middle of its foot, from the geometry's origin
    float turn;        // about the upward axis, in radians
    float color[4];    // as a section's
    float reach;       // as trn_plant's, in the engine's units
    trn_block block;
} trn_instance;

// A mesh as plain arrays. The library's own.
typedef struct trn_geometry {
    trn_vector origin; // the mesh's, as the engine has it
    const trn_section *sections;
    uint32_t section_count;
    const trn_instance *plants; // by block, and then those of the longest reach first
    uint32_t plant_count;
} trn_geometry;

typedef struct trn_geometry_options {
    size_t size;
    trn_convention convention;
    // False gives a section for each pass, with the blocks' colours in the vertices. True gives one
    // for each block and facing, with colours to multiply its texture by.
    bool use_textures;
} trn_geometry_options;

// Expands a mesh of this world, which it does not keep. NULL options give glTF's convention,
// untextured. Free the geometry with trn_geometry_destroy, before the world.
TRN_API trn_geometry *trn_geometry_create(const trn_world *world, const trn_mesh *mesh,
                                          const trn_geometry_options *options, trn_error *error);
// Accepts NULL.
TRN_API void trn_geometry_destroy(trn_geometry *geometry);

#endif
