// The ground of distant tiles.
#include "frame.glsl"
#include "materials.glsl"
#include "quads.glsl"
#include "surface.glsl"

#if !SHADOW
varies vec3 position;
varies vec3 normal;
varies vec4 color;
#endif

#ifdef VERTEX
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 3) in vec4 vertex_color;

void main() {
    vec3 place = from_camera(owner_of(gl_VertexID), vertex_position);
    project(place);
#if !SHADOW
    position = place;
    normal = vertex_normal;
    color = vec4(to_linear(vertex_color.rgb), vertex_color.a);
#endif
}
#elif SHADOW
void main() {}
#else
layout(location = 0) out vec4 first_output;
layout(location = 1) out vec4 second_output;

void main() {
    Surface surface = Surface(mottle(color.rgb, position), normalize(normal), color.a, 1.0, 0.0, 0.0);
    pack_surface(surface, first_output, second_output);
    write_depth();
}
#endif
