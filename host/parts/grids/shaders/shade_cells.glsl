// The program that runs a grid's `shade` for each texel of its picture, which ../drawer.c
// then draws. It comes after the behaviour's code. MOTES_SHADED(_x) is the grid's name with a suffix.

// Every sheet has some rows of the first, and every volume some layers of the second.
layout(binding = 0, rgba16f) uniform restrict writeonly image2D motes_sheets;
layout(binding = 1, rgba16f) uniform restrict writeonly image3D motes_volumes;

uniform ivec3 motes_texels;    // On each axis. They are fewer than the cells only if those do not fit.
uniform uint motes_start;      // The first row, or layer.
uniform uint motes_flat_axis;  // The one that a sheet faces along, or 3 for a volume.
uniform float motes_thickness; // The length over which a volume's texel says what it absorbs.

void motes_main(uint motes_slot) {
    uvec3 motes_n = uvec3(motes_texels);
    uint motes_row = motes_slot / motes_n.x;
    ivec3 motes_at = ivec3(motes_slot % motes_n.x, motes_row % motes_n.y, motes_row / motes_n.y);
    if (motes_at.z >= motes_texels.z) return;
    ivec3 motes_all = MOTES_SHADED(_size);
    sim.cell = motes_all == motes_texels ? motes_at : ivec3((vec3(motes_at) + 0.5) * vec3(motes_all) / vec3(motes_n));
    motes_guard_begin();
    motes_become(uint((sim.cell.z * motes_all.y + sim.cell.y) * motes_all.x + sim.cell.x));
    vec4 motes_color = MOTES_PASS_FUNCTION(MOTES_SHADED(_cell)(sim.cell));
    if (!motes_guard_check() || !motes_finite(motes_color.rgb) || !motes_finite(motes_color.aaa)) motes_color = vec4(0.0);

    // Colour is multiplied by alpha before it is blended, so that a clear cell tints nothing.
    float motes_alpha = clamp(motes_color.a * motes_thickness, 0.0, motes_flat_axis < 3u ? 1.0 : 4096.0);
    motes_color = vec4(clamp(motes_color.rgb * motes_alpha, 0.0, 6e4), motes_alpha);
    ivec2 motes_on_sheet = motes_flat_axis == 2u ? motes_at.xy : motes_flat_axis == 1u ? motes_at.xz : motes_at.yz;
    if (motes_flat_axis < 3u)
        imageStore(motes_sheets, motes_on_sheet + ivec2(0, motes_start), motes_color);
    else
        imageStore(motes_volumes, motes_at + ivec3(0, 0, motes_start), motes_color);
}
