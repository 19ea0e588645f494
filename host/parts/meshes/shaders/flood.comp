// One round of jump flooding (Rong and Tan, 2006): a cell takes the nearest of the points that it and
// the 26 cells at `jump` from it know. With a jump of 0, it takes the point of its own mark.
#include "volume.glsl"
layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Marks { uint marks[]; };
layout(std430) restrict readonly buffer From { uvec2 from[]; };
layout(std430) restrict writeonly buffer To { uvec2 to[]; };

uniform uint jump;

void main() {
    uint index = motes_invocation(gl_WorkGroupSize);
    if (index >= CELLS) return;
    ivec3 cell = cell_of(index);
    uvec2 best = uvec2(NOTHING);
    if (jump == 0u) {
        to[index] = marks[index] == NOTHING ? best : point_pack(cell + mark_offset(marks[index]));
        return;
    }
    float least = 1e30;
    for (int i = 0; i < 27; i++) {
        ivec3 other = cell + int(jump) * (ivec3(i % 3, i / 3 % 3, i / 9) - 1);
        uvec2 bits = from[index_of(clamp(other, 0, int(side) - 1))];
        vec3 offset = point_unpack(bits) - cell;
        float square = dot(offset, offset);
        best = square < least ? bits : best;
        least = min(square, least);
    }
    to[index] = best;
}
