// For `vec3 light(motes_surface s)`: the sun, lamps, a sky and haze. Add up the lights, and put haze on last.
// `gloss` goes from 0 for chalk to 1 for wet paint. A matt white surface that faces a light takes its colour.

// A light that is far off in that direction, and casts no shadow.
vec3 distant_light(motes_surface s, vec3 to_light, vec3 color, float gloss) {
    to_light = normalize(to_light);
    vec3 halfway = to_light + s.to_camera;
    float sharpness = exp2(3.0 + 6.0 * gloss), aligned = dot(s.normal, halfway) * inversesqrt(dot(halfway, halfway) + 1e-9);
    float shine = gloss * 0.01 * (sharpness + 8.0) * pow(clamp(aligned, 1e-4, 1.0), sharpness);
    return color * max(dot(s.normal, to_light), 0.0) * (s.color + shine);
}

// The light of `render.sun`, with its shadows.
vec3 sun_light(motes_surface s, vec3 color, float gloss) {
    return s.shadow * distant_light(s, s.to_sun, color, gloss);
}

// Sunlight that comes through something thin, such as a leaf, from behind.
vec3 sun_through(motes_surface s, vec3 color) {
    return s.shadow * color * s.color * max(-dot(s.normal, s.to_sun), 0.0);
}

// A lamp at a place, which has that colour at a distance of one. It casts no shadow.
vec3 lamp_light(motes_surface s, vec3 at, vec3 color, float gloss) {
    vec3 to_lamp = at - s.position;
    return distant_light(s, to_lamp, color / dot(to_lamp, to_lamp), gloss);
}

// Light from all round, with one colour from above and another from below. Creases get less.
vec3 ambient_light(motes_surface s, vec3 above, vec3 below) {
    return s.occlusion * s.color * mix(below, above, 0.5 + 0.5 * s.normal.y);
}

// What a panorama of longitude and latitude shows in a direction, blurred over that many radians. Its top is
// straight up, and its middle is toward -z.
vec3 sky_color(sampler2D sky, vec3 direction, float blur) {
    direction = normalize(direction);
    vec2 uv = 0.5 + vec2(atan(direction.x, 1e-12 - direction.z), 2.0 * asin(clamp(direction.y, -1.0, 1.0))) / 6.2831853;
    return textureLod(sky, uv, log2(max(blur * float(textureSize(sky, 0).y) / 3.1415927, 1.0))).rgb;
}

// The light of such a panorama, and its reflection.
vec3 sky_light(motes_surface s, sampler2D sky, float gloss) {
    // These directions lie evenly over the sphere. They are the same for every normal, so the light is smooth.
    const int DIRECTIONS = 24;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < DIRECTIONS; i++) {
        float y = 1.0 - (2.0 * float(i) + 1.0) / float(DIRECTIONS), angle = 2.3999632 * float(i);
        vec3 direction = vec3(sqrt(1.0 - y * y) * vec2(cos(angle), sin(angle)), y).xzy;
        sum += vec4(sky_color(sky, direction, 0.6), 1.0) * max(dot(direction, s.normal), 0.0);
    }
    float mirrored = gloss * (0.06 + 0.94 * pow(1.0 - clamp(dot(s.normal, s.to_camera), 0.0, 0.999), 5.0));
    vec3 reflection = sky_color(sky, reflect(-s.to_camera, s.normal), 1.0 - gloss);
    return s.occlusion * mix(s.color * sum.rgb / sum.a, reflection, mirrored);
}

// Fades a colour into that of the air. Nothing fades up to `start` from the camera, and then half of what is
// left does in each `halving`.
vec3 haze(motes_surface s, vec3 color, vec3 air, float start, float halving) {
    return mix(air, color, exp2(-max(s.distance - start, 0.0) / halving));
}
