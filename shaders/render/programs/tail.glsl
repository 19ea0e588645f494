// Spreads a dot's light over a row of copies that fade toward `motes_tail_end`. The row is cut short
// to a third of the pixels that a particle may write, so with very many particles a tail costs nothing.
void motes_glow_with_tail(motes_Dot head) {
    const float MOST_COPIES = 64.0;
    vec3 eye = (motes_view * vec4(motes_tail_end, 1.0)).xyz;
    vec2 tail = 0.5 * vec2(motes_size) + vec2(eye.x, -eye.y) * motes_focal / -eye.z - head.centre;
    float span = length(tail), spacing = 0.8 * head.radius, side = 2.0 * head.radius + 1.0;
    if (!motes_finite(vec3(tail, span)) || -eye.z < MOTES_NEAR) span = 0.0;
    float copies = floor(max(min(1.0 + span / spacing, min(float(motes_samples) / (3.0 * side * side), MOST_COPIES)), 1.0));
    vec2 stride = copies > 1.0 ? tail * (spacing / span) : vec2(0.0);
    // Where particles are few, a lone dot is held below its share of the light, which leaves some to spare.
    float share = min(2.0 / (copies + 1.0) * motes_gain / motes_dot_gain(head), max(1.0 / copies, 0.5));
    for (float copy = 0.0; copy < copies; copy++) {
        motes_Dot spot = head;
        spot.centre += copy * stride;
        spot.color *= share * (1.0 - copy / copies);
        spot.key += 0x9e3779b9u * uint(copy);
        motes_glow(spot);
    }
}
