// The field at 32 bodies that lie together, which walk the tree as one. In each round every
// invocation judges one node for all of them, and then each adds up the nodes that were far enough.
#include "faults.glsl"
#include "tree.glsl"
layout(local_size_x = GROUP) in;

layout(std430) restrict readonly buffer Nodes { Node nodes[]; };
layout(std430) restrict writeonly buffer Fields { vec4 fields[]; };

uniform uint sampling;          // Each work group does the bodies round one sample, and writes only that.
uniform float first_strictness; // Unless it is 0, it is used in place of `strictness`.

// Past WIDE_STACK, a round takes one branch and adds at most two, and no tree is 96 levels deep.
const uint WIDE_STACK = 256u, STACK = WIDE_STACK + GROUP + 96u;
// Up to this many near leaves, distances are taken from a box round the group. With more, the group
// may straddle a gap, so that its box holds much else, and they are taken from each of its bodies.
const uint MOST_NEAR_BOX = 384u;

// The less shared memory a group has, the more groups run at once.
shared uint stack[STACK]; // Branches to look inside.
// A bit for each invocation whose node is far enough, is to be looked inside, or is a near leaf.
shared uint far_votes, open_votes, leaf_votes;
shared uint own_votes;    // A bit for each of the group's bodies that is in one of the far nodes.
shared uint touch_votes;  // Not 0 if some far node may be at the very place of one of the bodies.
shared uint dipole_votes; // Not 0 if some far node's dipole is large enough to matter.
shared vec4 far_centres[GROUP], far_squares[GROUP], far_products[GROUP];
shared uint far_nodes[GROUP];
shared uvec2 near_leaves[GROUP];
#define near_bodies far_centres // Once the far nodes have been added.

// A node's field, as far as its second moments. Offsets are scaled by the nearness first, so that
// no high power of it can overflow.
void add_node(inout vec4 field, vec3 at, uint i, const bool with_dipole, const bool skipping) {
    vec4 centre = far_centres[i], squares = far_squares[i], products = far_products[i];
    vec3 d = centre.xyz - at;
    float n = skipping ? mix(0.0, nearness_of(d), is_apart(d)) : nearness_of(d);
    float n2 = n * n, weight = products.w, weighted2 = weight * n2;
    vec3 u = d * n, turned = fma(squares.xyz, u, fma(products.xyz, u.yzx, products.zxy * u.zxy));
    float along = dot(turned, u);
    float radial = fma(weighted2, fma(2.5, along, squares.w), centre.w);
    float potential = fma(weighted2, fma(0.5, along, squares.w * (1.0 / 3.0)), centre.w);
    vec3 across = -weighted2 * turned;
    if (with_dipole) {
        vec3 dipole = weight * n * nodes[far_nodes[i]].dipole;
        float toward = dot(dipole, u);
        radial -= 3.0 * toward;
        potential -= toward;
        across += dipole;
    }
    field.xyz = fma(fma(vec3(radial), u, across), vec3(n2), field.xyz);
    field.w = fma(-n, potential, field.w);
}

void add_far_nodes(inout vec4 field, vec3 at, uint far_count, const bool with_dipoles, const bool skipping) {
    for (uint i = 0u; i < far_count; i += 2u)
        for (uint k = 0u; k < 2u; k++) add_node(field, at, i + k, with_dipoles, skipping);
}

void add_near_bodies(inout vec4 field, vec3 at, uint near_count, uint own, const bool skipping) {
    for (uint i = 0u; i < near_count; i += 4u)
        for (uint k = 0u; k < 4u; k++) add_body(field, at, near_bodies[i + k], i + k != own, skipping);
}

// The last group repeats the last body.
vec4 body_at(uint index) {
    return bodies[min(index, max(body_count, 1u) - 1u)];
}

float distance2_to_bodies(vec3 centre, uint first) {
    float nearest = 3e38;
    for (uint i = 0u; i < GROUP; i++) {
        vec3 offset = body_at(first + i).xyz - centre;
        nearest = min(nearest, dot(offset, offset));
    }
    return nearest;
}

// The bits below bit `n`, which may be outside 0 to 32.
uint bits_below(int n) {
    return n >= 32 ? ~0u : (1u << max(n, 0)) - 1u;
}

void main() {
    find_units();
    uint lane = gl_LocalInvocationIndex, earlier = (1u << lane) - 1u;
    uint sampled = sample_body(motes_group());
    uint first = GROUP * (sampling != 0u ? sampled / GROUP : motes_group()), me = first + lane;
    vec4 self = body_at(me);
    near_bodies[lane] = self;
    if (lane == 0u) stack[0] = 0u;
    barrier();
    vec3 low = self.xyz, high = self.xyz;
    for (uint i = 0u; i < GROUP; i++) {
        low = min(low, near_bodies[i].xyz);
        high = max(high, near_bodies[i].xyz);
    }
    float total_weight = nodes[0].weight, factor = first_strictness > 0.0 ? first_strictness : strictness;
    bool counted_self = false;
    vec4 total = vec4(0.0);

    for (uint depth = uint(first < body_count), near_count = 0u; depth > 0u;) {
        uint taken = depth > WIDE_STACK ? 1u : min(depth, GROUP / 2u);
        depth -= taken;
        uint own_node = 2u * stack[depth + min(lane / 2u, taken - 1u)] + lane % 2u;
        Node node = nodes[own_node];
        if (lane == 0u) far_votes = open_votes = leaf_votes = own_votes = touch_votes = dipole_votes = 0u;
        vec3 outside = node.centre - clamp(node.centre, low, high);
        float distance2 = near_count <= MOST_NEAR_BOX ? dot(outside, outside) : distance2_to_bodies(node.centre, first);
        // Heavy nodes make the larger errors, so they are held further off. At about this power,
        // every level of the tree buys accuracy at the same price.
        float least_share = LIGHT * float(node.end - node.first) / float(count);
        float scale = factor * pow(max(node.weight / total_weight, least_share), 1.0 / 10.0);
        float needed2 = max(scale * scale * node.spread2, 0.81 * node.radius * node.radius);
        // A node may stand for bodies that it holds only if it is a mere point beside the softening.
        uint own = bits_below(int(node.end - first)) & ~bits_below(int(node.first - first));
        bool exists = lane / 2u < taken && node.weight > 0.0;
        bool is_far = exists && needed2 <= (own != 0u ? 0.0 : distance2) + 1e-6 * softening2;
        bool has_dipole = dot(node.dipole, node.dipole) > 1e-10 * distance2;
        vec4 squares = vec4(3.0 * node.squares, -1.5 * (node.squares.x + node.squares.y + node.squares.z));
        bool is_opened = exists && !is_far && node.branch != NO_BRANCH, is_near = exists && !is_far && !is_opened;
        barrier();
        if (is_far) atomicOr(far_votes, 1u << lane);
        if (is_opened) atomicOr(open_votes, 1u << lane);
        if (is_near) atomicOr(leaf_votes, 1u << lane);
        if (is_far && own != 0u) atomicOr(own_votes, own);
        if (is_far && distance2 == 0.0) touch_votes = 1u;
        if (is_far && has_dipole) dipole_votes = 1u;
        barrier();
        uint far = far_votes, opened = open_votes, near = leaf_votes;
        bool with_dipoles = dipole_votes != 0u, touches = touch_votes != 0u;
        counted_self = counted_self || (own_votes >> lane & 1u) != 0u;
        // Far nodes are added two at a time, so the places after them hold nothing.
        uint far_count = uint(bitCount(far)), leaves_now = uint(bitCount(near));
        uint place = is_far ? uint(bitCount(far & earlier)) : far_count + uint(bitCount(~far & earlier));
        far_centres[place] = is_far ? vec4(node.centre, node.mass) : NO_BODY;
        far_squares[place] = is_far ? squares : vec4(0.0);
        far_products[place] = is_far ? vec4(3.0 * node.products, node.weight) : vec4(0.0);
        far_nodes[place] = own_node;
        if (is_opened) stack[depth + uint(bitCount(opened & earlier))] = node.branch;
        if (is_near) near_leaves[bitCount(near & earlier)] = uvec2(node.first, node.end);
        depth += uint(bitCount(opened));
        barrier();

        vec4 field = vec4(0.0);
        if (skips_coincident && touches)
            add_far_nodes(field, self.xyz, far_count, true, true);
        else if (with_dipoles)
            add_far_nodes(field, self.xyz, far_count, true, false);
        else
            add_far_nodes(field, self.xyz, far_count, false, false);
        barrier();
        // Two leaves at a time, since none has over 16 bodies.
        for (uint i = 0u; i < leaves_now; i += 2u) {
            uvec2 a = near_leaves[i], b = i + 1u < leaves_now ? near_leaves[i + 1u] : uvec2(0u);
            uint in_a = a.y - a.x, in_both = in_a + b.y - b.x;
            near_bodies[lane] = lane < in_both ? bodies[lane < in_a ? a.x + lane : b.x + lane - in_a] : NO_BODY;
            uint mine = me - a.x < in_a ? me - a.x : me - b.x < b.y - b.x ? me - b.x + in_a : ~0u;
            barrier();
            if (skips_coincident)
                add_near_bodies(field, self.xyz, in_both, mine, true);
            else
                add_near_bodies(field, self.xyz, in_both, mine, false);
            barrier();
        }
        near_count += leaves_now;
        total += field;
    }

    if (counted_self && !skips_coincident) {
        float own_potential = self.w * nearness_of(vec3(0.0));
        total.w += own_potential;
        // A body that far outweighs the rest of its node is left with only rounding. So its potential
        // is made infinite, and finish.comp sums it again.
        if (abs(own_potential) > 256.0 * abs(total.w)) total.w = uintBitsToFloat(0x7f800000u);
    }
    if (me >= body_count) total = vec4(0.0);
    if (sampling != 0u && me == sampled) fields[motes_group()] = total;
    if (sampling == 0u && me < count) fields[items[me].y] = total;
    report_if_cut_short();
}
