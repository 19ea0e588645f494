// Holds a trial walk against the exact sum at the samples, and sets the strictness at which the
// errors should come out just within the tolerance. So it is met whatever shape the bodies have.
#include "bodies.glsl"
layout(local_size_x = 128) in;

layout(std430) restrict readonly buffer Trial { vec4 trial[]; };
layout(std430) restrict readonly buffer Exact { vec4 exact[]; }; // For each range, each sample.

uniform uint range_count;
uniform float tolerance;
uniform float first_strictness; // What the trial used, or 0 if it used `strictness`.

// The sample's median and its third worst error may be these multiples of the tolerance. The first
// leaves room for the luck of the sample.
const float MEDIAN_AIM = 0.78, WORST_AIM = 3.0;

shared float errors[SAMPLES], excess[2];

void main() {
    uint lane = gl_LocalInvocationIndex, rank = 0u;
    vec3 force = vec3(0.0);
    for (uint range = 0u; range < range_count; range++) force += exact[range * SAMPLES + lane].xyz;
    float scale = max(max(abs(force.x), abs(force.y)), max(abs(force.z), 1e-37));
    float error = length((trial[lane].xyz - force) / scale) / max(length(force / scale), 1.0);
    errors[lane] = error = motes_finite(vec3(error)) ? error : 0.0;
    barrier();
    for (uint i = 0u; i < SAMPLES; i++) rank += uint(i < lane ? errors[i] <= error : errors[i] < error);
    if (rank == SAMPLES / 2u) excess[0] = error / (MEDIAN_AIM * tolerance);
    if (rank == SAMPLES - 3u) excess[1] = error / (WORST_AIM * tolerance);
    barrier();
    // The error falls with the third or fourth power of the strictness. Its rise is bounded, since
    // forces that cancel, as in a lattice, have no relative error that a walk could meet.
    // Only the first trial may lower it, so that a lower one is always tried too.
    float worse = max(max(excess[0], excess[1]), 1e-6);
    float change = clamp(pow(worse, worse > 1.0 ? 0.3 : 0.25), first_strictness > 0.0 ? 0.75 : 1.0, 2.0);
    if (lane == 0u) strictness = change * (first_strictness > 0.0 ? first_strictness : strictness);
}
