// Decides whether a pass must be run again, because its amounts did not suit their scale. If so, it
// corrects the scales and empties the sums. Every work group reaches the same verdict by itself.
#define MOTES_SUMS_IN_FOURS
#include "formats.glsl"

layout(std430) restrict writeonly buffer Retry { uvec4 retry_groups; };

uniform uint words, first_sum, end_of_sums;
uniform ivec2 pass_groups;

shared bool retries;

void main() {
    if (gl_LocalInvocationIndex == 0u) retries = false;
    barrier();
    for (uint word = gl_LocalInvocationIndex; word < words; word += gl_WorkGroupSize.x) {
        Format format = formats[word];
        uvec4 notes = notes_of(word);
        if (format.method != ADD_SCALED || format.is_exact != 0u || !was_added_to(format, notes)) continue;
        bool fits = margin(notes) >= -1 && margin(notes) < 22;
        bool can_be_mended = largest_exponent(notes) != NOT_FINITE && best_scale(format, notes) != int(notes[MOTES_NOTE_SCALE]);
        if (fits || !can_be_mended || stopped()) continue;
        retries = true;
        if (motes_group() == 0u) scales[word] = best_scale(format, notes);
    }
    barrier();

    uint invocation = motes_invocation(gl_WorkGroupSize);
    if (invocation == 0u) retry_groups = uvec4(retries ? pass_groups : ivec2(0, 1), 1u, 0u);
    if (!retries) return;
    for (uint four = first_sum / 4u + invocation; four < end_of_sums / 4u; four += gl_NumWorkGroups.x * gl_WorkGroupSize.x)
        motes_sums[four] = uvec4(0u);
}
