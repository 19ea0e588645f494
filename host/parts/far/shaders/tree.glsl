// The binary tree over the sorted bodies. A leaf is a run of about 8 bodies. Each gap between two
// leaves is a branch, and the coarser the plane of the curve that runs through a gap, the nearer that
// branch is to the root. So nodes are cubes and halves of cubes, whose higher moments nearly vanish.
#include "bodies.glsl"

const uint NO_BRANCH = ~0u;
// Bodies are light if they weigh less than this share of the mean. They hardly show in a node's
// moments, yet close by their pull may be the greatest.
const float LIGHT = 1e-3;

// Some bodies, each at an offset s from their centre. Here m is a mass over `weight`, since the
// moments of real masses, in kilograms and metres, are too large for floats.
struct Node {
    vec3 centre; // Of the masses without their signs.
    float mass;
    vec3 squares;  // Σ m s s: xx, yy and zz.
    float radius;  // No body with mass is further from the centre, and light ones are well within it.
    vec3 products; // The same: xy, yz and zx.
    float weight;  // The sum of the masses without their signs.
    vec3 dipole;   // Σ m s, which is only the rounding of the centre unless masses have both signs.
    float spread2; // The mean of s · s, by |m|.
    uint first, end; // Its bodies.
    uint branch;     // Its children are the nodes 2 × branch and the next. Branch 0 holds only the root.
    uint far_leaf;   // While it is built: its leaf at the end away from its parent's gap.
};

layout(std430) restrict readonly buffer Items { uvec2 items[]; }; // Each sorted body's id, in y.
// For each leaf: the key of its first body, and that body; then how many children have reached the
// branch before it. One more ends the list.
layout(std430) restrict buffer Leaves { uvec4 leaves[]; };

uniform uint leaf_count;
