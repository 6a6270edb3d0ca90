// Flat shapes, filled with a colour, the image, a character, or a side of a block.
#include "materials.glsl"

varies vec2 uv;
flat varies vec4 color;
flat varies vec4 paint;
flat varies vec4 tint_and_fill;

const float FILL_COLOR = -1.0, FILL_IMAGE = -2.0, FILL_GLYPH = -3.0;

#ifdef VERTEX
layout(location = 0) in vec4 place_and_uv;
layout(location = 1) in vec2 fill_and_facing;
layout(location = 2) in vec4 corner_color;
uniform vec2 size;

void main() {
    // An icon belongs to no biome, so it takes temperate tints.
    const vec3 tints[3] = vec3[](vec3(1.0), vec3(0.2, 0.42, 0.08), vec3(0.05, 0.2, 0.45));
    Block block = read_block(max(int(fill_and_facing.x), 0));
    gl_Position = vec4((2.0 * place_and_uv.xy / size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    uv = place_and_uv.zw;
    color = corner_color;
    paint = vec4(block.layers[int(fill_and_facing.y)], to_linear(block.color));
    tint_and_fill = vec4(tints[block.tint], fill_and_facing.x);
}
#else
uniform sampler2D picture, glyphs;

out vec4 result;

void main() {
    vec4 texel = block_texel(paint, uv, tint_and_fill.rgb);
    vec4 side = vec4(pow(texel.rgb, vec3(1.0 / 2.2)), texel.a), image = texture(picture, uv);
    float fill = tint_and_fill.a;
    vec4 plain = vec4(1.0, 1.0, 1.0, fill == FILL_GLYPH ? textureLod(glyphs, uv, 0.0).a : 1.0);
    result = color * (fill == FILL_COLOR || fill == FILL_GLYPH ? plain : fill == FILL_IMAGE ? image : side);
}
#endif
