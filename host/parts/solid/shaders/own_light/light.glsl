// What a behaviour's `light` is given, and the program that runs it for each pixel.
struct motes_surface {
    vec3 position, normal, color, to_camera;
    float shadow, occlusion;
    vec3 to_sun;
    float distance;
};

#ifdef MOTES_LIGHT
#include <solid/reaching.glsl>
#include "patch.glsl"

uniform sampler2D motes_near_patches;
uniform sampler2D motes_far_patches;
uniform sampler2D motes_light_depths;
uniform sampler2D motes_lit;
layout(binding = 0, rgba16f) uniform restrict writeonly image2D motes_light_result;

uniform ivec2 motes_size;
uniform float motes_focal;
uniform mat4 motes_to_world; // From the camera's frame, in which y is down and z is the depth.
uniform vec3 motes_to_sun;   // In that frame.

vec3 motes_own_light(motes_surface motes_s); // It follows the behaviour, and calls its `light`.

vec3 motes_light_patch(ivec2 at, motes_Patch piece) {
    vec3 ray = vec3((vec2(at) + 0.5 - 0.5 * vec2(motes_size)) / motes_focal, 1.0);
    vec2 reaching = motes_reaching(motes_lit, motes_light_depths, at, piece.depth, motes_focal);
    mat3 turn = mat3(motes_to_world);
    vec3 color = motes_own_light(motes_surface((motes_to_world * vec4(ray * piece.depth, 1.0)).xyz,
                                               turn * (piece.normal * vec3(1.0, 1.0, -1.0)), piece.color, turn * -normalize(ray),
                                               reaching.y, reaching.x, turn * motes_to_sun, length(ray) * piece.depth));
    // One NaN would spread through bloom, over the whole picture.
    return motes_finite(color) ? clamp(color, 0.0, 6e4) : vec3(0.0);
}

void motes_main(uint pixel) {
    ivec2 at = ivec2(pixel % uint(motes_size.x), pixel / uint(motes_size.x));
    if (at.y >= motes_size.y) return;
    motes_become(pixel);
    motes_guard_begin();
    vec4 sum = vec4(0.0);
    motes_Patch piece = motes_unpack_patch(texelFetch(motes_near_patches, at, 0));
    for (int i = 0; i < 2 && piece.share > 0.0; i++) {
        sum += piece.share * vec4(motes_light_patch(at, piece), 1.0);
        piece = motes_unpack_patch(texelFetch(motes_far_patches, at, 0));
    }
    imageStore(motes_light_result, at, motes_guard_check() ? sum : vec4(0.0));
}
#endif
