// The first kernel of the far field: see gather.glsl.
layout(local_size_x = 256) in;

#include "bodies.glsl"
#include "gather.glsl"

void main() {
    gather();
}
