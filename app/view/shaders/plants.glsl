// Plants: two crossed sheets each, made from the eight bytes of a trn_plant.
#include "frame.glsl"
#include "materials.glsl"
#include "quads.glsl"
#include "volume.glsl"
#include "surface.glsl"

varies vec2 uv;
flat varies vec3 ground; // where it stands
flat varies vec4 paint;
flat varies vec4 tint_and_light; // the place of its tint, then daylight and glow
flat varies vec3 block_light;

#ifdef VERTEX
void main() {
    uvec2 plant = texelFetch(quads, gl_VertexID >> 3).xy;
    Owner owner = owner_of(gl_VertexID >> 3);
    Block block = read_block(int(field(plant.y, 0, 16)));
    vec2 share = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    float sheet = float((gl_VertexID >> 2) & 1);

    // The turn is the same all the way up a stalk, so it also decides the offset and the size.
    float turn = float(field(plant.y, 16, 8));
    vec3 chance = fract(turn * vec3(0.618, 0.755, 0.570));
    vec3 local = vec3(field(plant.x, 0, 8), field(plant.x, 8, 8), field(plant.x, 16, 8));
    local.xz += 0.25 + 0.5 * chance.xy;
    vec3 foot = from_camera(owner, local);

    // It shrinks away as it nears its reach. One that is a block high may be part of a stalk.
    float own_reach = float(field(plant.y, 24, 8)) * plant_reach;
    float growth = saturate(5.0 * (1.0 - length(foot) / own_reach));
    vec2 size = block.size * growth * vec2(1.15, block.size.y == 1.0 ? 1.0 : 0.8 + 0.4 * chance.z);

    float angle = 2.0 * PI * (turn / 256.0 + sheet / 4.0);
    vec3 across = vec3(cos(angle), 0.0, sin(angle));
    vec3 position = foot + (share.x - 0.5) * size.x * across;
    if (block.shape == SHAPE_FLAT) {
        position += (1.0 - sheet) * (share.y - 0.5) * size.x * vec3(-across.z, 0.0, across.x);
        position.y += 0.02 + 0.02 * chance.z;
    } else {
        position.y += block.shape == SHAPE_HANGING ? 1.0 - share.y * size.y : share.y * size.y;
        // Water moves a whole stalk; the wind bends a plant from its root.
        float freedom = block.is_submerged ? 1.0 : share.y * size.y;
        position.xz += 0.14 * block.sway * freedom * wind(vec3(foot.x, position.y, foot.z));
    }
    project(position);
    ground = foot;
    block_light = levels_in(light_volume(owner.detail), ivec3(local)).yzw / 15.0;
    uv = vec2(share.x, 1.0 - share.y) * 0.98 + 0.01;
    paint = vec4(block.layers[FACING_SIDEWAYS], to_linear(block.color));
    tint_and_light = vec4(tint_place(owner, local, block.tint),
                          float(field(plant.x, 24, 8)) / 15.0, block.glow);
}
#else
layout(location = 0) out vec4 first_output;
layout(location = 1) out vec4 second_output;
layout(location = 2) out vec4 block_light_output;

void main() {
    vec4 texel = block_texel(paint, uv, tint_at(tint_and_light.xy));
    // Mipmaps thin a plant out, so the threshold falls as it gets smaller on the screen.
    if (texel.a < mix(0.5, 0.28, saturate(8.0 * fwidth(uv.y)))) {
        discard;
    }
    // It is lit like the ground that it grows from, so that it does not stand out as a sheet.
    const vec3 up = vec3(0.0, 1.0, 0.0);
    Surface surface = Surface(mottle(texel.rgb, ground, up), up, 1.0 - 0.25 * uv.y,
                              tint_and_light.z, tint_and_light.w, 1.0);
    pack_surface(surface, first_output, second_output);
    block_light_output = vec4(block_light, 0.0);
    write_depth();
}
#endif
