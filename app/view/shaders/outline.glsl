// A frame around one block: a box whose faces are cut away but for their edges.
#include "frame.glsl"

varies vec2 share;

#ifdef VERTEX
uniform vec3 corner, size;

void main() {
    const int corners[6] = int[](0, 1, 2, 2, 1, 3);
    int face = gl_VertexID / 6, index = corners[gl_VertexID % 6];
    share = vec2(index & 1, index >> 1);
    vec3 point = vec3(face & 1, share);
    point = face < 2 ? point : face < 4 ? point.yxz : point.yzx;
    project(corner + point * size + (point - 0.5) * 0.008);
}
#else
out vec4 result;

void main() {
    vec2 pixels = min(share, 1.0 - share) / fwidth(share);
    if (min(pixels.x, pixels.y) > max(1.0, picture_height / 450.0)) {
        discard;
    }
    result = vec4(vec3(0.01), 1.0);
    write_depth();
}
#endif
