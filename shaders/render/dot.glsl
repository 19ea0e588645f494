// A dot on the screen.

struct motes_Dot {
    vec3 color;
    float radius; // In pixels.
    vec2 centre;  // In pixels, from the top left.
    float depth;
    float thickness; // A sphere's radius in world units, or a glow's in pixels if it were in focus.
    uint key;        // Random, and the same for a particle in every frame.
};

uniform ivec2 motes_size; // Of the picture.
