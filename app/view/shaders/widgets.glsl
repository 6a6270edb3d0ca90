// The editor's widgets: coloured, textured triangles in the window's own units.
varies vec2 uv;
varies vec4 color;

#ifdef VERTEX
layout(location = 0) in vec4 place_and_uv;
layout(location = 1) in vec4 corner_color;
uniform vec2 size;

void main() {
    gl_Position = vec4((2.0 * place_and_uv.xy / size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    uv = place_and_uv.zw;
    color = corner_color;
}
#else
uniform sampler2D picture;

out vec4 result;

void main() {
    result = color * texture(picture, uv);
}
#endif
