// The light that goes with each chunk, as store.c lays it out among the quads: an item that says
// where the chunk's tints are and which layers it has, then its sky light, then its block light.

// A chunk's light: the index of that first item, and its layers.
uvec2 light_volume(uint first_item) {
    return uvec2(first_item, texelFetch(quads, int(first_item)).y);
}

// The levels of sky, red, green and blue in a block. terrane/mesh.h gives the layout.
vec4 levels_in(uvec2 volume, ivec3 block) {
    ivec4 layers = ivec4((uvec4(volume.y) >> uvec4(0, 8, 16, 24)) & 255u);
    ivec2 layer = block.y + 1 - layers.xz;
    ivec2 index = (layer * 34 + block.z + 1) * 34 + block.x + 1;
    int first_sky = int(volume.x) + 1, first_color = first_sky + (layers.y * 34 * 34 + 15) / 16;
    uint sky = 0u, color = 0u;
    if (uint(layer.x) < uint(layers.y)) {
        uvec2 words = texelFetch(quads, first_sky + (index.x >> 4)).xy;
        sky = ((index.x & 8) == 0 ? words.x : words.y) >> 4 * (index.x & 7);
    }
    if (uint(layer.y) < uint(layers.w)) {
        uvec2 words = texelFetch(quads, first_color + (index.y >> 2)).xy;
        color = ((index.y & 2) == 0 ? words.x : words.y) >> 16 * (index.y & 1);
    }
    return vec4(uvec4(sky, color >> 8, color >> 4, color) & 15u);
}

// From 0 to 1, blended among the four blocks in front of a point of a face. Blocks that light
// passes between differ by at most a level. Any other is a wall or lies behind one, and is left out.
vec4 light_on_face(uvec2 volume, vec3 local, vec3 normal) {
    vec3 across = abs(normal.x) > 0.7 ? vec3(0, 0, 1) : vec3(1, 0, 0);
    vec3 along = abs(normal.y) > 0.7 ? vec3(0, 0, 1) : vec3(0, 1, 0);
    vec3 block = floor(local + 0.01 * normal), from_middle = local - block - 0.5;
    vec2 offset = vec2(dot(from_middle, across), dot(from_middle, along)), share = abs(offset);
    across *= sign(offset.x);
    along *= sign(offset.y);
    vec4 own = levels_in(volume, ivec3(block));
    vec4 first = levels_in(volume, ivec3(block + across));
    vec4 second = levels_in(volume, ivec3(block + along));
    vec4 last = levels_in(volume, ivec3(block + across + along));

    vec4 joins_first = step(abs(first - own), vec4(1.5));
    vec4 joins_second = step(abs(second - own), vec4(1.5));
    vec4 joins_last = max(joins_first * step(abs(last - first), vec4(1.5)),
                          joins_second * step(abs(last - second), vec4(1.5)));
    float own_weight = (1.0 - share.x) * (1.0 - share.y);
    vec4 first_weight = joins_first * share.x * (1.0 - share.y);
    vec4 second_weight = joins_second * share.y * (1.0 - share.x);
    vec4 last_weight = joins_last * share.x * share.y;
    return (own * own_weight + first * first_weight + second * second_weight + last * last_weight) /
           (15.0 * (own_weight + first_weight + second_weight + last_weight));
}
