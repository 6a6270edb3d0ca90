// What terrain records about a pixel for light.glsl, packed into eight bytes.

struct Surface {
    vec3 albedo;
    vec3 normal;
    float openness; // 1 less the ambient occlusion
    float daylight;
    float glow;
    float thinness; // how much light passes through; 0 for anything that glows
};

// The normal is folded onto an octahedron. 254 steps keep the axes exact.
void pack_surface(Surface surface, out vec4 first, out vec4 second) {
    vec3 normal = surface.normal / dot(abs(surface.normal), vec3(1.0));
    vec2 signs = vec2(normal.x < 0.0 ? -1.0 : 1.0, normal.z < 0.0 ? -1.0 : 1.0);
    vec2 folded = normal.y < 0.0 ? (1.0 - abs(normal.zx)) * signs : normal.xz;
    float kind = surface.glow > 0.0 ? surface.glow : -surface.thinness;
    first = vec4(sqrt(surface.albedo), surface.openness);
    second = vec4((vec3(folded, kind) + 1.0) * (127.0 / 255.0), surface.daylight);
}

Surface unpack_surface(vec4 first, vec4 second) {
    vec3 packed_values = second.xyz * (255.0 / 127.0) - 1.0;
    vec3 normal = vec3(packed_values.x, 1.0 - abs(packed_values.x) - abs(packed_values.y), packed_values.y);
    normal.xz -= sign(normal.xz) * max(-normal.y, 0.0);
    return Surface(first.rgb * first.rgb, normalize(normal), first.a, second.a,
                   max(packed_values.z - 0.001, 0.0), max(-packed_values.z, 0.0));
}

#ifdef FRAGMENT
// Patches of lusher and drier growth, and of paler and darker ground. Chunks and distant tiles
// share them, which helps to hide where one gives way to the other.
vec3 mottle(vec3 albedo, vec3 position) {
#if FINE_DETAIL
    vec3 place = position + wide_place;
    vec4 patches = texture(noise, (place.xz + 0.5 * place.y) / 1024.0) - 0.5;
    float greenness = saturate(4.0 * (albedo.g - max(albedo.r, albedo.b)) / (albedo.g + 0.01));
    albedo *= 1.0 + patches.a * mix(0.35, 0.7, greenness);
    albedo *= 1.0 + greenness * patches.r * vec3(1.1, 0.3, -0.2);
#endif
    return albedo;
}
#endif
