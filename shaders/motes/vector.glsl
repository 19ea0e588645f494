// Vector arithmetic that cannot give NaN.

// v at a length of one, or zero if v is zero. v may be too long or too short to square.
vec3 safe_normalize(vec3 v) {
    float largest = max(max(abs(v.x), abs(v.y)), abs(v.z));
    // A GPU divides by way of the reciprocal, which is zero for the very largest floats.
    return largest > 1e-37 ? normalize(v / min(largest, 1e37)) : vec3(0.0);
}

vec2 safe_normalize(vec2 v) {
    return safe_normalize(vec3(v, 0.0)).xy;
}

// v, shortened if it is longer than `most`.
vec3 limit_length(vec3 v, float most) {
    return dot(v, v) <= most * most ? v : most * safe_normalize(v);
}
