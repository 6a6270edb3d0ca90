// Blocks' properties and textures, as block_textures.c lays them out.

uniform sampler2D blocks;
uniform sampler2DArray plain_texels;
uniform sampler2DArray tinted_texels;

const int FACING_UP = 0, FACING_SIDEWAYS = 1, FACING_DOWN = 2;
const int TINT_NONE = 0, TINT_FOLIAGE = 1, TINT_WATER = 2;
const int SHAPE_HANGING = 1, SHAPE_FLAT = 2;

struct Block {
    vec3 layers; // by facing
    int tint;
    vec3 color; // sRGB
    float glow;
    vec2 size;
    int shape;
    float sway;
    bool is_submerged;
    bool is_running;
};

Block read_block(int id) {
    vec4 first = texelFetch(blocks, ivec2(0, id), 0);
    vec4 second = texelFetch(blocks, ivec2(1, id), 0);
    vec4 third = texelFetch(blocks, ivec2(2, id), 0);
    vec4 fourth = texelFetch(blocks, ivec2(3, id), 0);
    return Block(first.xyz, int(first.w), second.rgb, second.a, third.xy, int(third.z), third.w,
                 fourth.x > 0.0, fourth.y > 0.0);
}

// Close to the sRGB curve, and with no branch or power.
vec3 to_linear(vec3 color) {
    return color * (color * (color * 0.305306 + 0.682171) + 0.012523);
}

#ifdef FRAGMENT
// Linear colour and coverage. `paint` is a layer, then a flat colour for a block that has none.
vec4 block_texel(vec4 paint, vec2 uv, vec3 tint) {
    vec4 texel = texture(plain_texels, vec3(uv, paint.x));
    texel.rgb += tint * texture(tinted_texels, vec3(uv, paint.x)).rgb;
    return paint.x < 0.0 ? vec4(paint.yzw, 1.0) : texel;
}
#endif
