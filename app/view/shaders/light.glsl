// Lights every pixel of terrain, and puts the air in front of it.
#include "frame.glsl"
#include "surface.glsl"
#include "air.glsl"

varies vec2 uv;

#ifdef VERTEX
void main() {
    uv = cover_picture();
}
#else
uniform sampler2D albedo_buffer;
uniform sampler2D surface_buffer;
uniform sampler2D block_light_buffer;
uniform sampler2D depth_buffer;

out vec4 result;

float distance_ahead(vec2 at) {
    return NEAR_PLANE / max(textureLod(depth_buffer, at, 0.0).r, NEAR_PLANE / SKY_DISTANCE);
}

// Occlusion by whatever is near on the screen. Its radius grows with distance: it darkens the
// ground under a nearby tree, the gaps in a far forest, and the gullies of a mountain.
float screen_openness(vec3 position, vec3 normal, float ahead) {
#if OCCLUSION_TAPS > 0
    float radius = 1.2 + 0.6 * sqrt(ahead) + 0.012 * ahead;
    vec2 extent = min(radius / ahead, 0.2) / (pixel_angle * vec2(picture_width, picture_height));
    float chance = dither();
    vec2 direction = vec2(cos(2.0 * PI * chance), sin(2.0 * PI * chance));
    const mat2 golden_turn = mat2(-0.7374, 0.6755, -0.6755, -0.7374);
    float sum = 0.0;
    for (int tap = 0; tap < OCCLUSION_TAPS; tap++) {
        float share = (float(tap) + 0.5 + 0.5 * chance) / float(OCCLUSION_TAPS);
        vec2 at = uv + direction * extent * share;
        vec3 gap = ray_through(at) * distance_ahead(at) - position;
        float size = length(gap) + 0.001;
        sum += saturate(dot(gap, normal) / size - 0.12) * saturate(2.0 - size / radius);
        direction = golden_turn * direction;
    }
    return saturate(1.0 - 1.7 * sum / float(OCCLUSION_TAPS));
#else
    return 1.0;
#endif
}

// The net of light that ripples throw on the bed.
float caustics(vec3 position) {
#if FINE_DETAIL
    vec2 place = (position + close_place).xz / 32.0;
    float first = textureLod(noise, place + seconds / 128.0, 0.0).r;
    float second = textureLod(noise, place.yx - seconds / 128.0, 0.0).r;
    return mix(1.0, 0.45 + 1.1 * exp(-22.0 * abs(first - second)), underwater);
#else
    return 1.0;
#endif
}

// A crown shades itself within each block, which a blade of grass does not.
float leaf_shade(Surface surface) {
    return 0.12 * surface.thinness + 1.3 * surface.thinness * (1.0 - surface.thinness);
}

vec3 direct_light(Surface surface, vec3 position) {
    float facing = dot(surface.normal, toward_light);
    // Leaves and blades pass light on, most of all toward someone who looks into the sun.
    float behind = saturate(dot(normalize(position), toward_light));
    vec3 passed = surface.thinness * (0.14 + 0.55 * behind * behind) * vec3(1.1, 1.0, 0.5);
    vec3 lit_side = facing < 0.0 && surface.thinness > 0.0 ? toward_light : surface.normal;
    vec3 caught = saturate(facing) * (1.0 - leaf_shade(surface)) + passed;
    return light_color * caught * sunshine(position, lit_side, surface.daylight) *
           caustics(position);
}

// The sky from above, brighter on the sun's side, and sunlit ground from below.
vec3 ambient_light(vec3 normal) {
    vec3 bounce = vec3(0.2, 0.19, 0.1) * light_color * max(toward_light.y, 0.1);
    vec3 from_sky = ambient_color * (1.0 + 0.25 * dot(normal.xz, toward_light.xz));
    return from_sky * (0.7 + 0.3 * normal.y) + bounce * (0.7 - 0.5 * normal.y);
}

void main() {
    float ahead = distance_ahead(uv);
    if (ahead > 0.99 * SKY_DISTANCE) {
        discard; // left to sky.glsl
    }
    vec3 position = ray_through(uv) * ahead;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    Surface surface = unpack_surface(texelFetch(albedo_buffer, pixel, 0),
                                     texelFetch(surface_buffer, pixel, 0));
    float openness = surface.openness * screen_openness(position, surface.normal, ahead);

    vec3 light = ambient_light(surface.normal) * surface.daylight * surface.daylight;
    light += local_light(position, surface.normal, surface.daylight,
                         texelFetch(block_light_buffer, pixel, 0).rgb);
    light = light * openness + direct_light(surface, position) * mix(openness, 1.0, 0.65);
    light *= mix(vec3(1.0), 1.3 * water_clarity(water_color, 2.0), underwater);

    vec3 color = surface.albedo * (light + 1.8 * surface.glow);
    result = vec4(through_air(color, position, surface.daylight), ahead / DISTANCE_UNIT);
}
#endif
