// The panels of blocks that are not plain cubes, as panels.c lays them out among the quads.

#ifdef VERTEX
bool is_panel(uvec2 quad) {
    return field(quad.y, 5, 3) == 7u;
}

// Begins with the corner of the block's whole face, and moves it in to the panel's.
void read_panel(uvec2 quad, Owner owner, out Corner corner, out Block block) {
    uvec2 face = texelFetch(quads, int(quad.x)).xy;
    uvec2 look = texelFetch(quads, int(quad.x) + 1).xy;
    corner = quad_corner(uvec2(face.x, face.y & 0xe0u), owner);
    vec3 cell = vec3(field(face.x, 0, 5), field(face.x, 5, 5), field(face.x, 10, 5));
    vec3 low = vec3(field(look.x, 0, 5), field(look.x, 5, 5), field(look.x, 10, 5)) / 16.0;
    vec3 high = vec3(field(look.x, 15, 5), field(look.x, 20, 5), field(look.x, 25, 5)) / 16.0;
    vec3 within = mix(low, high, corner.local - cell);
    corner.position += cell + within - corner.local;
    corner.inset = cell + mix(low, high, corner.inset - cell);
    corner.local = cell + within;

    vec3 normal = corner.normal;
    corner.uv = normal.y != 0.0 ? within.xz
                                : vec2(normal.z * within.x - normal.x * within.z, -within.y);
    corner.uv = field(face.y, 2, 1) == 1u ? corner.uv.yx : corner.uv;
    corner.facing = int(field(face.y, 0, 2));

    block = read_block(int(field(face.x, 20, 12)));
    if (field(look.y, 24, 8) > 0u) {
        block.layers = vec3(-1.0);
        block.color = vec3(field(look.y, 0, 8), field(look.y, 8, 8), field(look.y, 16, 8)) / 255.0;
        block.glow = 0.0;
    }
}
#endif
