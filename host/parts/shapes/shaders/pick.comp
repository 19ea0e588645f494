// Finds the particle whose shape is under the pointer.
layout(local_size_x = 256) in;

#include "shape.glsl"
#include <render/pick.glsl>

// How far the pointer is from a segment, and in `t` where on it is closest.
float miss_segment(vec2 from, vec2 to, out float t) {
    t = clamp(dot(motes_aim - from, to - from) / (dot(to - from, to - from) + 1e-12), 0.0, 1.0);
    return distance(motes_aim, mix(from, to, t));
}

void main() {
    uint slot;
    if (!find_slot(motes_invocation(gl_WorkGroupSize), slot)) return;
    Shape shape = read_shape(slot);
    motes_Dot spot;
    Line line;
    Triangle triangle;
    float t, miss = 1e30, depth = 0.0;
    if (shape.kind == MOTES_DOT && place_dot(shape, false, false, spot)) {
        miss = distance(spot.centre, motes_aim) - spot.radius;
        depth = spot.depth;
    } else if (shape.kind == MOTES_LINE && place_line(shape, true, line)) {
        miss = miss_segment(line.from, line.from + line.length * line.heading, t);
        miss -= max(mix(line.radius.x, line.radius.y, t), 0.5);
        depth = 1.0 / mix(line.nearness.x, line.nearness.y, t);
    } else if (shape.kind >= MOTES_FLAT && place_triangle(shape, triangle)) {
        vec3 shares = vec3(0.0);
        vec4 depths;
        if (sample_triangle(triangle, motes_aim.xxxx, motes_aim.yyyy, depths, shares).x != 0.0) miss = 0.0;
        for (int i = 0; i < 3; i++)
            if (triangle.in_front) miss = min(miss, miss_segment(triangle.corners[i], triangle.corners[(i + 1) % 3], t));
        depth = depths.x;
    }
    motes_offer(shape.id, miss, depth);
}
