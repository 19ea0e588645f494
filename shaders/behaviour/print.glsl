// motes_print, which the host has turned into motes_print_at with the number of its site.

uniform uint motes_watched;

// `type` is the number of components, plus 8 for int, 16 for uint or 24 for bool.
void motes_print_words(uint site, uint type, uvec4 value) {
    if (motes_id != motes_watched || motes_stopped) return;
    uint index = atomicAdd(motes_print_count, 1u);
    if (2u * index >= uint(motes_prints.length())) return;
    motes_prints[2u * index] = uvec4(site, type, motes_step, 0u);
    motes_prints[2u * index + 1u] = value;
}

#define MOTES_PRINTERS(T1, T2, T3, T4, kind, bits)                                                 \
    void motes_print_at(uint s, T1 v) { motes_print_words(s, kind + 1u, bits(T4(v))); }            \
    void motes_print_at(uint s, T2 v) { motes_print_words(s, kind + 2u, bits(v.xyyy)); }           \
    void motes_print_at(uint s, T3 v) { motes_print_words(s, kind + 3u, bits(v.xyzz)); }           \
    void motes_print_at(uint s, T4 v) { motes_print_words(s, kind + 4u, bits(v)); }

MOTES_PRINTERS(float, vec2, vec3, vec4, 0u, floatBitsToUint)
MOTES_PRINTERS(int, ivec2, ivec3, ivec4, 8u, uvec4)
MOTES_PRINTERS(uint, uvec2, uvec3, uvec4, 16u, uvec4)
MOTES_PRINTERS(bool, bvec2, bvec3, bvec4, 24u, uvec4)

// A matrix is printed a column at a time.
#define MOTES_MATRIX_PRINTER(T)                                                                    \
    void motes_print_at(uint s, T m) { for (int c = 0; c < m.length(); c++) motes_print_at(s, m[c]); }

MOTES_MATRIX_PRINTER(mat2)
MOTES_MATRIX_PRINTER(mat3)
MOTES_MATRIX_PRINTER(mat4)
