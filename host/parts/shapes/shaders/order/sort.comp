// A counting sort of a list of shapes, by the first point of each: see ../../order.h.
layout(local_size_x = 256) in;

#include <behaviour/common.glsl>
#include <behaviour/group_sums.glsl>
#include <shapes/queue.glsl>

layout(std430) restrict buffer List { uint list[]; };
layout(std430) restrict buffer Unsorted { uvec2 unsorted[]; };
layout(std430) restrict buffer Bins { uint counts[BINS], next[BINS]; }; // The counts are zero between sorts.

uniform uint phase, count_at, first_word, entry_words, most_entries;
uniform mat4 motes_view;
uniform ivec2 motes_size;
uniform float motes_focal, motes_focus;

// The bins of depth are thinnest at the camera's target.
uint bin_of(uint entry) {
    vec3 eye = (motes_view * vec4(uintBitsToFloat(MOTES_QUEUED(entry & 0x7fffffffu, 0u).xyz), 1.0)).xyz;
    float depth = max(-eye.z, 1e-3 * motes_focus), beyond = (depth / motes_focus - 1.0) * motes_focal / float(motes_size.y);
    vec3 place = 0.5 + vec3(eye.xy * motes_focal / (depth * vec2(motes_size)), beyond / (0.5 + 2.0 * abs(beyond)));
    ivec3 bin = clamp(ivec3(place * vec3(COLUMNS, ROWS, DEPTHS)), ivec3(0), ivec3(COLUMNS, ROWS, DEPTHS) - 1);
    return uint((bin.z * int(ROWS) + bin.y) * int(COLUMNS) + bin.x);
}

void main() {
    uint index = motes_invocation(gl_WorkGroupSize);
    const uint EACH = uint(BINS) / gl_WorkGroupSize.x;
    if (phase == SUMMING) {
        uint own = 0u;
        for (uint bin = EACH * index; bin < EACH * (index + 1u); bin++) own += counts[bin];
        uint start = group_sums(own).x;
        for (uint bin = EACH * index; bin < EACH * (index + 1u); bin++) {
            next[bin] = start;
            start += counts[bin];
            counts[bin] = 0u;
        }
    } else if (index < min(list[count_at], most_entries)) {
        // One call finds the bin for both phases, so that they cannot round in different ways.
        uint at = first_word + entry_words * index;
        uvec2 entry = phase == COUNTING ? uvec2(list[at], list[at + entry_words - 1u]) : unsorted[index];
        uint bin = bin_of(entry.x);
        if (phase == COUNTING) {
            unsorted[index] = entry;
            atomicAdd(counts[bin], 1u);
        } else {
            at = first_word + entry_words * atomicAdd(next[bin], 1u);
            list[at] = entry.x;
            list[at + entry_words - 1u] = entry.y;
        }
    }
}
