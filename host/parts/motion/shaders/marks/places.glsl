// One section of the particles, and one of their positions at the mark, which are in order of id.
#include <behaviour/common.glsl>
#include <state/ids.glsl>
layout(local_size_x = 256) in;

layout(std430) restrict buffer Earlier { uint earlier[]; };
layout(std430) restrict buffer Jumps { uint jumps[]; }; // A bit for each id.

#define READ(from, at, plane) uvec3(from[at], from[at + plane], from[at + 2u * plane])
#define WRITE(to, at, plane, bits) to[at] = bits.x, to[at + plane] = bits.y, to[at + 2u * plane] = bits.z
