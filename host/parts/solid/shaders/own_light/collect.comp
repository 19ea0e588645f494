// Decodes a band of a solid picture into depths and patches, for the behaviour's `light`: see ../solid.glsl.
#include <render/collect.glsl>
#include "patch.glsl"

layout(std430) restrict buffer motes_Normals { uint normals[]; };
layout(binding = 1, r32f) uniform restrict writeonly image2D depth;
layout(binding = 2, rgba32f) uniform restrict writeonly image2D near_patches;
layout(binding = 3, rgba32f) uniform restrict writeonly image2D far_patches;

uniform uint samples; // In a pixel: one or four.
uniform float motes_focal;

void add_sample(inout motes_Patch sum, float sample_depth, uint code, uint normal) {
    vec3 root = vec3(code & 2047u, code >> 11 & 2047u, code >> 22) / vec3(2047.0, 2047.0, 1023.0);
    sum.depth += sample_depth;
    sum.share += 1.0;
    sum.color += 4.0 * root * root;
    sum.normal += vec3(uvec3(normal, normal >> 10, normal >> 20) & 1023u) - 512.0;
}

vec4 pack_mean(motes_Patch sum) {
    float count = max(sum.share, 1.0);
    return motes_pack_patch(motes_Patch(sum.depth / count, sum.share / float(samples), sum.color / count, sum.normal));
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x >= size.x || at.y >= band.y) return;
    uint first = samples * uint(at.y * size.x + at.x), colors = samples * uint(size.x * band.y), nearest = 0u;
    for (uint i = first; i < first + samples; i++) nearest = max(nearest, frame[i]);
    float least = nearest == 0u ? 1e30 : uintBitsToFloat(~nearest);

    motes_Patch near = motes_Patch(0.0, 0.0, vec3(0.0), vec3(0.0)), far = near;
    for (uint i = first; i < first + samples; i++) {
        uint nearness = frame[i];
        if (nearness == 0u) continue;
        float own = uintBitsToFloat(~nearness);
        if ((own - least) * motes_focal < 6.0 * least) // Within the width of six pixels.
            add_sample(near, own, frame[colors + i], normals[i]);
        else
            add_sample(far, own, frame[colors + i], normals[i]);
        frame[i] = frame[colors + i] = normals[i] = 0u;
    }
    at.y += band.x;
    imageStore(near_patches, at, pack_mean(near));
    imageStore(far_patches, at, pack_mean(far));
    imageStore(depth, at, vec4(least));
}
