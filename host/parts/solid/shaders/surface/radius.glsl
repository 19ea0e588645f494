// The size of the spheres in a picture, which decides how far they are smoothed.
layout(std430) restrict buffer Radius {
    int log_sum; // Of their radii as a share of `focus`, in sixteenths of a doubling.
    uint measured;
};

// Spheres that are too small to measure are about a pixel wide. Very large ones count as smaller,
// since a few samples could not smooth them.
float typical_radius() {
    const float PRIOR = 4.0;
    float share = exp2((float(log_sum) / 16.0 + PRIOR * log2(1.5 / focal)) / (float(measured) + PRIOR));
    return focus * min(share, max(0.014 * float(size.y), 4.0) / focal);
}
