// Finds the particle whose shape is under the pointer.
layout(local_size_x = 256) in;

#include "shape.glsl"
#include <render/pick.glsl>

// How far the pointer is from a segment, and in `t` where on it is closest.
float miss_segment(vec2 from, vec2 to, out float t) {
    t = clamp(dot(motes_aim - from, to - from) / (dot(to - from, to - from) + 1e-12), 0.0, 1.0);
    return distance(motes_aim, mix(from, to, t));
}

// Each of these gives how far the pointer is from the shape, and the depth there.
#ifdef SPRITES
// Where the picture is clear, the pointer misses by its distance from the centre.
vec2 aim_at(Shape shape) {
    Sprite sprite;
    if (!place_sprite(shape, sprite)) return vec2(1e30);
    vec3 hit = sprite_hit(sprite, motes_aim), centre = to_eye(shape.a);
    Footprint footprint = middle_footprint(shape, sprite, 1.0);
    if (max(abs(hit.x), abs(hit.y)) <= 1.0 && sprite_color(shape, sprite, hit, footprint).a >= 0.25) return vec2(0.0, hit.z);
    return centre.z > MOTES_NEAR ? vec2(max(distance(to_screen(centre), motes_aim), 1.0), centre.z) : vec2(1e30);
}
#else
vec2 aim_at_triangle(Shape shape) {
    Triangle triangle;
    if (!place_triangle(shape, triangle)) return vec2(1e30);
    vec3 shares = vec3(0.0);
    vec4 depths;
    float t, miss = sample_triangle(triangle, motes_aim.xxxx, motes_aim.yyyy, depths, shares).x != 0.0 ? 0.0 : 1e30;
    for (int i = 0; i < 3; i++)
        if (triangle.in_front) miss = min(miss, miss_segment(triangle.corners[i], triangle.corners[(i + 1) % 3], t));
    return vec2(miss, depths.x);
}

vec2 aim_at(Shape shape) {
#ifndef MESHES
    if (shape.kind == MOTES_DOT) {
        motes_Dot spot;
        return place_dot(shape, false, false, spot) ? vec2(distance(spot.centre, motes_aim) - spot.radius, spot.depth) : vec2(1e30);
    }
    if (shape.kind == MOTES_LINE) {
        Line line;
        if (!place_line(shape, true, line)) return vec2(1e30);
        float t, miss = miss_segment(line.from, line.from + line.length * line.heading, t);
        return vec2(miss - max(mix(line.radius.x, line.radius.y, t), 0.5), 1.0 / mix(line.nearness.x, line.nearness.y, t));
    }
#endif
    return aim_at_triangle(shape);
}
#endif

void main() {
    uint item;
    if (!find_item(motes_invocation(gl_WorkGroupSize), item)) return;
    Shape shape = read_shape(item);
    vec2 found = aim_at(shape);
    motes_offer(shape.id, found.x, found.y);
}
