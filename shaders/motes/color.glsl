// Colours that change evenly to the eye, by way of Ottosson's Oklab. All results are linear RGB.

// Lightness is 0 to 1, chroma 0 (grey) to about 0.3, and hue is in turns: 0.08 is red, 0.3 yellow,
// 0.4 green and 0.73 blue. A colour that a screen cannot show loses its negative channels.
vec3 oklch(float lightness, float chroma, float hue) {
    float a = chroma * cos(6.2831853 * fract(hue)), b = chroma * sin(6.2831853 * fract(hue));
    vec3 cones = lightness + a * vec3(0.3963378, -0.1055613, -0.0894842) +
                 b * vec3(0.2158038, -0.0638542, -1.2914855);
    cones *= cones * cones;
    return max(cones.x * vec3(4.0767417, -1.2684380, -0.0041961) +
               cones.y * vec3(-3.3077116, 2.6097574, -0.7034186) +
               cones.z * vec3(0.2309699, -0.3413194, 1.7076147), 0.0);
}

// Every hue at one lightness. It repeats, so it suits angles and kinds.
vec3 palette_wheel(float t) {
    return oklch(0.75, 0.125, t);
}

// From 0 to 1: violet-black, crimson, orange, pale yellow.
vec3 palette_fire(float t) {
    t = clamp(t, 0.0, 1.0);
    return oklch(mix(0.15, 0.97, t), 0.05 + 0.5 * t * (1.0 - t), mix(-0.22, 0.29, t));
}

// From 0 to 1: navy, blue, turquoise, white.
vec3 palette_ocean(float t) {
    t = clamp(t, 0.0, 1.0);
    return oklch(mix(0.25, 0.98, t), (0.09 + 0.2 * t) * (1.0 - t), mix(0.75, 0.5, t));
}

// From -1 to 1: blue, white, red. It suits values with a sign.
vec3 palette_diverging(float t) {
    t = clamp(t, -1.0, 1.0);
    return oklch(0.95 - 0.4 * abs(t), 0.17 * abs(t), t < 0.0 ? 0.67 - 0.05 * t : 0.19 - 0.1 * t);
}
