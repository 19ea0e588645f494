// For `render.renderer = points`: the queue as GL_POINTS, GL_LINES or GL_TRIANGLES, a kind at a time.
#define MOTES_VERTEX
#include <shapes/shape.glsl>

uniform uint corners_each; // The vertices for one shape of the kind that is being drawn.
uniform float motes_gain, motes_surface_gain;
out vec4 color;
#ifdef SPRITES
out vec2 uv;
#endif

vec4 to_clip(vec3 place) {
    vec3 eye = to_eye(place);
    return vec4(2.0 * motes_focal * eye.xy / vec2(motes_size), eye.z - 2.0 * MOTES_NEAR, eye.z);
}

void main() {
    uint item, corner = uint(gl_VertexID) % corners_each;
    gl_Position = vec4(9.0, 9.0, 0.0, 1.0);
    color = vec4(0.0);
    if (!find_item(uint(gl_VertexID) / corners_each, item)) return;
    Shape shape = read_shape(item);
#if defined(SPRITES)
    vec2 share = vec2(uvec2(0x16u, 0x34u) >> corner & 1u); // Two triangles, with a bit for each corner.
    gl_Position = to_clip(shape.a + (2.0 * share.x - 1.0) * shape.b + (2.0 * share.y - 1.0) * shape.c);
    color.rgb = motes_surface_gain * shape.color.rgb;
    uv = mix(shape.part.xy, shape.part.zw, share);
#else
#ifndef MESHES
    if (min(shape.kind + 1u, 3u) != corners_each) return;
#endif
    gl_Position = to_clip(mat3(shape.a, shape.b, shape.c)[corner]);
    color.rgb = motes_surface_gain * corner_colors(shape)[corner] * corner_alphas(shape)[corner];
#ifndef MESHES
    // A line is one pixel wide, and has the light of its true width, as seen at its farther end.
    if (shape.kind == MOTES_LINE)
        color *= 2.0 * max(shape.c[corner], 0.0) * motes_focal / max(max(to_eye(shape.a).z, to_eye(shape.b).z), MOTES_NEAR);
    motes_Dot spot;
    if (shape.kind == MOTES_DOT) color.rgb = place_dot(shape, false, true, spot) ? motes_gain * spot.color : vec3(0.0);
#endif
#endif
}
