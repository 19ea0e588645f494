// Random numbers. Each call gives a new value, fixed by the seed, the particle's id, the step, the
// pass and the number of calls so far. In spawn and when drawing, the step plays no part.

uint random_uint() {
    return motes_random();
}

// Even over [0, 1).
float random1() {
    return motes_unit(motes_random());
}

vec2 random2() {
    return vec2(motes_random(2u));
}

vec3 random3() {
    return vec3(motes_random(3u));
}

vec4 random4() {
    return motes_random(4u);
}

// Normal, with mean 0 and deviation 1 (Box and Muller).
float random_normal() {
    vec2 u = random2();
    return sqrt(max(-2.0 * log(1.0 - u.x), 0.0)) * cos(6.2831853 * u.y);
}

// Even over the surface of the unit sphere.
vec3 random_direction() {
    vec2 u = random2();
    float z = 2.0 * u.x - 1.0, angle = 6.2831853 * u.y;
    return vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
}

// Even through the unit ball.
vec3 random_in_ball() {
    vec3 direction = random_direction();
    float volume = max(random1(), 1e-12); // Within the pow, it would bring behaviour/pow.glsl into every program.
    return direction * pow(volume, 1.0 / 3.0);
}
