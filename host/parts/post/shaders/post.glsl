// What a behaviour's post passes read, and the program that runs one for each pixel. The textures have
// their top row first, but a pass has (0, 0) at the bottom left.
uniform sampler2D motes_picture_texture;
uniform sampler2D motes_depth_texture;
uniform sampler2D motes_previous_texture;

uniform float motes_exposure;
uniform uint motes_has_depth, motes_has_previous;

vec4 motes_picture(vec2 uv) {
    return textureLod(motes_picture_texture, vec2(uv.x, 1.0 - uv.y), 0.0) * vec4(vec3(motes_exposure), 1.0);
}

vec4 motes_previous(vec2 uv) {
    return motes_has_previous != 0u ? textureLod(motes_previous_texture, vec2(uv.x, 1.0 - uv.y), 0.0) : vec4(0.0);
}

// Not blended, since between a thing and what is behind it there is nothing.
float motes_depth(vec2 uv) {
    ivec2 at = ivec2(clamp(vec2(uv.x, 1.0 - uv.y) * motes_resolution, vec2(0.0), motes_resolution - 1.0));
    float depth = motes_has_depth != 0u ? texelFetch(motes_depth_texture, at, 0).r : 1e30;
    return depth < 1e30 ? depth : uintBitsToFloat(0x7f800000u);
}

#ifdef MOTES_POST
layout(binding = 0, rgba16f) uniform restrict writeonly image2D motes_result;
uniform uint motes_post_index;

vec4 motes_post(vec2 uv); // It follows the behaviour, and calls the pass of that index.

void motes_main(uint pixel) {
    uvec2 size = uvec2(motes_resolution), at = uvec2(pixel % size.x, pixel / size.x);
    if (at.y >= size.y) return;
    motes_become(pixel);
    motes_guard_begin();
    vec4 color = motes_post((vec2(at) + 0.5) / motes_resolution);
    // One NaN would spread through bloom and feedback, over the whole picture.
    if (!motes_guard_check() || !motes_finite(color.rgb) || !motes_finite(color.aaa)) color = vec4(0.0);
    color = clamp(color, vec4(-6e4, -6e4, -6e4, 0.0), vec4(6e4, 6e4, 6e4, 1.0));
    imageStore(motes_result, ivec2(at.x, size.y - 1u - at.y), color);
}
#endif
