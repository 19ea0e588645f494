// For `render.renderer = points`: the queue as GL_POINTS, GL_LINES or GL_TRIANGLES, a kind at a time.
#define MOTES_VERTEX
#include <shapes/shape.glsl>

uniform uint corners; // Of the kind that is being drawn.
uniform float motes_gain, surface_gain;
out vec4 color;

void main() {
    uint slot, corner = uint(gl_VertexID) % corners;
    gl_Position = vec4(9.0, 9.0, 0.0, 1.0);
    color = vec4(0.0);
    if (!find_slot(uint(gl_VertexID) / corners, slot)) return;
    Shape shape = read_shape(slot);
    if (min(shape.kind + 1u, 3u) != corners) return;
    vec3 eye = to_eye(mat3(shape.a, shape.b, shape.c)[corner]);
    gl_Position = vec4(2.0 * motes_focal * eye.xy / vec2(motes_size), eye.z - 2.0 * MOTES_NEAR, eye.z);
    color.rgb = surface_gain * motes_unpack_color(shape.colors[corner]);
    // A line is one pixel wide, and has the light of its true width, as seen at its farther end.
    if (shape.kind == MOTES_LINE)
        color *= 2.0 * max(shape.c[corner], 0.0) * motes_focal / max(max(to_eye(shape.a).z, to_eye(shape.b).z), MOTES_NEAR);
    motes_Dot spot;
    if (shape.kind == MOTES_DOT) color.rgb = place_dot(shape, false, true, spot) ? motes_gain * spot.color : vec3(0.0);
}
