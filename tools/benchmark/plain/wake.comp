// Lattice Boltzmann with 9 directions: a stream past a post, with walls, and the drag on the post as a sum.
struct Site { float share[9]; };
struct Load { vec2 drag; };

uniform int columns = 110, rows = 20;

#pragma motes grid Site channel size=columns,rows
#pragma motes grid Load post clear
#pragma motes passes collide

const vec2 STREAM = vec2(0.05, 0.0);

ivec2 way_of(int way) { return ivec2(way % 3, way / 3) - 1; }

float at_rest(int way, float density, vec2 flow) {
    vec2 to = vec2(way_of(way));
    float along = 3.0 * dot(to, flow);
    return density * 4.0 / 9.0 * exp2(-2.0 * dot(to, to)) * (1.0 + along + 0.5 * along * along - 1.5 * dot(flow, flow));
}

bool is_post(ivec2 place) { return distance(vec2(place) + 0.5, vec2(0.5 * rows)) < 0.12 * rows; }

void spawn(inout Site s) {
    for (int way = 0; way < 9; way++) s.share[way] = at_rest(way, 1.0, STREAM);
}

void collide(inout Site s) {
    if (is_post(sim.cell.xy)) return;
    float arrived[9];
    vec3 sum = vec3(0.0);
    vec2 drag = vec2(0.0);
    for (int way = 0; way < 9; way++) {
        ivec2 from = sim.cell.xy - way_of(way);
        if (from.x < 0 || from.x >= columns) arrived[way] = at_rest(way, 1.0, STREAM);
        else if (from.y < 0 || from.y >= rows || is_post(from)) arrived[way] = s.share[8 - way];
        else arrived[way] = channel_cell(ivec3(from, 0)).share[way];
        if (is_post(from)) drag -= 2.0 * arrived[way] * vec2(way_of(way));
        sum += arrived[way] * vec3(way_of(way), 1.0);
    }
    for (int way = 0; way < 9; way++) s.share[way] = mix(arrived[way], at_rest(way, sum.z, sum.xy / sum.z), 1.2);
    if (drag != vec2(0.0)) post_add(Load(drag));
}
