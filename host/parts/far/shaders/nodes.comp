// Builds the tree from the leaves up. Each node goes to the finer of the two gaps at its ends. The
// second child to get there goes on with both, and which that is makes no difference to the result.
#include "tree.glsl"
layout(local_size_x = 128) in;

layout(std430) coherent buffer Nodes { Node nodes[]; };

Node empty_node(uint first, uint end, uint branch) {
    return Node(vec3(0.0), 0.0, vec3(0.0), 0.0, vec3(0.0), 0.0, vec3(0.0), 0.0, first, end, branch, 0u);
}

Node body_node(uint index) {
    Node node = empty_node(index, index + 1u, NO_BRANCH);
    node.centre = bodies[index].xyz;
    node.mass = bodies[index].w;
    node.weight = abs(node.mass);
    return node;
}

// A running mean, which for parts that coincide is exactly their place.
void add_centre(inout Node node, Node part) {
    if (part.weight == 0.0) return;
    float share = part.weight / (node.weight + part.weight);
    node.centre = node.weight == 0.0 ? part.centre : node.centre + share * (part.centre - node.centre);
    node.weight += part.weight;
}

// Once the centre is known.
void add_moments(inout Node node, Node part) {
    if (part.weight == 0.0) return;
    float share = part.weight / node.weight;
    vec3 s = part.centre - node.centre, moment = part.mass / part.weight * s + part.dipole;
    node.mass += part.mass;
    node.dipole += share * moment;
    node.squares += share * (part.squares + s * (moment + part.dipole));
    node.products += share * (part.products + s * moment.yzx + part.dipole * s.yzx);
    node.spread2 += share * (part.spread2 + dot(s, s));
    bool is_light = share * float(node.end - node.first) < LIGHT * float(part.end - part.first);
    node.radius = max(node.radius, (is_light ? 2.5 : 1.0) * (length(s) + part.radius));
    // A node whose squares underflow must not pass for a point.
    if (s != vec3(0.0)) node.radius = max(node.radius, 1e-18);
}

// How much the keys differ across the gap before a leaf. Leaves with one key are told apart by their
// numbers, which keeps the tree shallow.
uvec3 gap_before(uint leaf) {
    if (leaf == 0u || leaf == leaf_count) return uvec3(~0u);
    return uvec3(leaves[leaf].yx ^ leaves[leaf - 1u].yx, leaf ^ (leaf - 1u));
}

bool is_finer(uvec3 a, uvec3 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

void main() {
    uint low = motes_invocation(gl_WorkGroupSize), high = low + 1u; // The node's leaves.
    if (low >= leaf_count) return;
    Node node = empty_node(leaves[low].z, leaves[high].z, NO_BRANCH);
    for (uint i = node.first; i < node.end; i++) add_centre(node, body_node(i));
    for (uint i = node.first; i < node.end; i++) add_moments(node, body_node(i));

    while (high - low < leaf_count) {
        bool is_left = is_finer(gap_before(high), gap_before(low));
        uint branch = is_left ? high : low;
        node.far_leaf = is_left ? low : high;
        nodes[2u * branch + uint(!is_left)] = node;
        memoryBarrierBuffer();
        if (atomicAdd(leaves[branch].w, 1u) == 0u) return;
        memoryBarrierBuffer();
        Node left = nodes[2u * branch], right = nodes[2u * branch + 1u];
        low = left.far_leaf;
        high = right.far_leaf;
        node = empty_node(left.first, right.end, branch);
        add_centre(node, left);
        add_centre(node, right);
        add_moments(node, left);
        add_moments(node, right);
    }
    nodes[0] = node;
    nodes[1] = empty_node(0u, 0u, NO_BRANCH);
}
