// Moves one component of a field, of any scalar type, to and from 32-bit words. A double has two,
// with the low one first. AT is the name of a macro for which AT(n) is word n of the row:
//
//   x = MOTES_GET_float(AT, 3u);   MOTES_PUT_float(AT, 3u, x)

#define MOTES_AS_float uintBitsToFloat
#define MOTES_AS_int int
#define MOTES_AS_uint uint
#define MOTES_AS_bool bool
#define MOTES_BITS_float floatBitsToUint
#define MOTES_BITS_int uint
#define MOTES_BITS_uint uint
#define MOTES_BITS_bool uint

#define MOTES_GET_float(AT, word) uintBitsToFloat(AT(word))
#define MOTES_GET_int(AT, word) int(AT(word))
#define MOTES_GET_uint(AT, word) AT(word)
#define MOTES_GET_bool(AT, word) bool(AT(word))
#define MOTES_GET_double(AT, word) packDouble2x32(uvec2(AT(word), AT(word + 1u)))

#define MOTES_PUT_float(AT, word, value) AT(word) = floatBitsToUint(value);
#define MOTES_PUT_int(AT, word, value) AT(word) = uint(value);
#define MOTES_PUT_uint(AT, word, value) AT(word) = value;
#define MOTES_PUT_bool(AT, word, value) AT(word) = uint(value);
#define MOTES_PUT_double(AT, word, value) AT(word) = unpackDouble2x32(value).x; AT(word + 1u) = unpackDouble2x32(value).y;

#define MOTES_FINITE_float(value) motes_finite(floatBitsToUint(value))
#define MOTES_FINITE_int(value) true
#define MOTES_FINITE_uint(value) true
#define MOTES_FINITE_bool(value) true
#define MOTES_FINITE_double(value) ((unpackDouble2x32(value).y & 0x7ff00000u) != 0x7ff00000u)

// Whether two whole fields differ in any bit. Doubles are taken to.
#define MOTES_DIFFER_float(a, b) (floatBitsToUint(a) != floatBitsToUint(b))
#define MOTES_DIFFER_int(a, b) (a != b)
#define MOTES_DIFFER_uint(a, b) (a != b)
#define MOTES_DIFFER_bool(a, b) (a != b)
#define MOTES_DIFFER_double(a, b) true
