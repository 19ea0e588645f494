// Ways to keep a particle in the box from -bounds to bounds. An axis whose bound is zero is flat.

// What leaves by one side comes back by the other.
vec3 wrap(vec3 position, vec3 bounds) {
    bounds = max(bounds, 0.0);
    vec3 size = max(2.0 * bounds, 1e-20);
    return clamp(position - size * roundEven(position / size), -bounds, bounds);
}

// Mirrors a particle back inside, however many walls it has passed. At each, its speed across that
// wall is multiplied by `restitution`.
void bounce(inout vec3 position, inout vec3 velocity, vec3 bounds, float restitution) {
    bounds = max(bounds, 0.0);
    bvec3 outside = greaterThan(abs(position), bounds);
    if (!any(outside)) return;
    vec3 size = max(2.0 * bounds, 1e-20);
    vec3 walls = max(ceil((abs(position) - bounds) / size), 1.0);
    vec3 flip = 1.0 - 4.0 * fract(0.5 * walls);
    vec3 mirrored = flip * (position - sign(position) * size * walls);
    // pow is not exact, and one wall or a perfect bounce should be.
    vec3 kept = restitution > 0.0 && restitution != 1.0 ? pow(vec3(restitution), walls - 1.0) : vec3(1.0);
    position = mix(position, clamp(mirrored, -bounds, bounds), outside);
    velocity = mix(velocity, velocity * flip * restitution * kept, outside);
}

// A push inward, to scale and add to an acceleration. It is zero until `margin` from a wall, one at
// the wall, and goes on growing with the square of the distance.
vec3 soft_walls(vec3 position, vec3 bounds, float margin) {
    vec3 depth = max(abs(position) - bounds + margin, 0.0) / max(margin, 1e-6);
    return -sign(position) * depth * depth;
}
