// Reads an array that may be larger than a storage block: see host/gpu/long_buffer.h. This declares
// `uvec4 fetch(uint index)`, over that many pieces, and the
// uniform `length`, which is the number of uvec4s in a piece.
#define MOTES_LONG_BUFFER(fetch, length, pieces)                                                   \
    uniform usamplerBuffer fetch##_pieces[pieces];                                                 \
    uniform uint length;                                                                           \
    uvec4 fetch(uint index) {                                                                      \
        if (pieces == 1) return texelFetch(fetch##_pieces[0], int(index));                         \
        uvec4 found = uvec4(0u);                                                                   \
        for (int piece = 0; piece < pieces; piece++, index -= length)                              \
            if (index < length) found = texelFetch(fetch##_pieces[piece], int(index));             \
        return found;                                                                              \
    }
