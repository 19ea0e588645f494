// How far a lens spreads each pixel of a solid picture.
#include <solid/view.glsl>

uniform float spread; // The radius, in pixels, for something infinitely far.
uniform float widest; // The limit on any radius.

// Never less than that of a disc with the area of a pixel.
float blur_radius(float depth) {
    return clamp(spread * abs(1.0 - focus / depth), 0.5642, widest);
}
