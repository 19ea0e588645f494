// motes_far, for a program that calls it. The kernels here have worked out the field before the pass.
uniform samplerBuffer motes_far_fields; // A pass may have no storage block to spare.

vec4 motes_far() { return motes_id < motes_count ? texelFetch(motes_far_fields, int(motes_id)) : vec4(0.0); }
