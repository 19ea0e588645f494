// How the frame holds a soft picture. A fragment is what one dot or shape puts in one pixel.
//
// A first pass finds each pixel's three nearest depths, and that of its nearest opaque fragment. A second
// adds each fragment to one of nine layers, or shares it between two slices. collect.comp then lays
// the layers over each other in order:
//
//   0 to 2   the fragments at those three depths
//   3 to 7   the rest, in five slices of depth round the camera's target
//   8        the opaque fragment. Whatever is behind that is dropped.
//
// A layer sums optical depth, which is -log(1 - alpha), and colour times that. So a pixel's coverage is
// exact, and so is the order of its layers; within a layer, colours mix. The sums are whole numbers,
// which makes them the same in any order. Nothing shows behind slices that together reach MOTES_DENSEST.
//
// The frame has a plane for each of the four depths, with their bits inverted, and then five for each
// layer: the sums of red, green, blue and optical depth, and a word of flags. In that, the low byte says
// which of the pixel's eight samples a front layer covers, and six bits for each sum count its overflows.

const uint MOTES_FRONT_LAYERS = 3u, MOTES_SLICES = 5u, MOTES_LAST_LAYER = MOTES_FRONT_LAYERS + MOTES_SLICES;
const uint MOTES_OPAQUE_PLANE = MOTES_FRONT_LAYERS;
const uint MOTES_ALL_SAMPLES = 255u;
const float MOTES_SUM_STEPS = 16384.0; // In an optical depth of one.
const float MOTES_DENSEST = 9.0;       // The optical depth that stands for opaque.
const uint MOTES_OPAQUE_STEPS = uint(MOTES_DENSEST * MOTES_SUM_STEPS);

uint motes_layer_plane(uint layer) {
    return MOTES_OPAQUE_PLANE + 1u + 5u * layer;
}
