// A prefix sum over a work group of 256 invocations.
shared uint partial[256], rows[16];

// The sum of `value` over the earlier invocations of the group, and over all of them.
uvec2 group_sums(uint value) {
    uint lane = gl_LocalInvocationIndex;
    partial[lane] = value;
    barrier();
    if (lane < 16u) {
        uint sum = 0u;
        for (uint i = 16u * lane; i < 16u * lane + 16u; i++) {
            uint next = partial[i];
            partial[i] = sum;
            sum += next;
        }
        rows[lane] = sum;
    }
    barrier();
    uvec2 sums = uvec2(partial[lane], 0u);
    for (uint row = 0u; row < 16u; row++) sums += uvec2(row < lane / 16u ? rows[row] : 0u, rows[row]);
    barrier();
    return sums;
}
