// Spreads a dot's light over a row of copies that fade toward the end of its tail. The row is cut
// short to a third of the pixels that a particle may write, so with very many there is only the dot.
// Include glow.glsl first.
void motes_glow_with_tail(motes_Dot head) {
    float span = length(head.tail), spacing = MOTES_TAIL_SPACING * head.radius, side = 2.0 * head.radius + 1.0;
    float copies = floor(clamp(min(1.0 + span / spacing, float(motes_samples) / (3.0 * side * side)), 1.0, MOTES_TAIL_COPIES));
    vec2 stride = copies > 1.0 ? head.tail * (spacing / span) : vec2(0.0);
    // Where particles are few, a lone dot is held below its share of the light, which leaves some to spare.
    float share = copies > 1.0 ? min(2.0 / (copies + 1.0) * motes_gain / motes_dot_gain(head), 0.5) : 1.0;
    for (float copy = 0.0; copy < copies; copy++) {
        motes_Dot spot = head;
        spot.centre += copy * stride;
        spot.color *= share * (1.0 - copy / copies);
        spot.key += 0x9e3779b9u * uint(copy);
        motes_glow(spot);
    }
}
