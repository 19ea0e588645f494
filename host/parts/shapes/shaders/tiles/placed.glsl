// Sprites that have been put on the screen. Most are rectangles that face the camera: they have one depth, and a place
// on them is a linear function of the pixel. Those need only the first five vectors. The eighth is padding.
//
//       facing the camera                      any other
//   0   the function for x, depth              to_x, least depth
//   1   the function for y, slice              to_y, -1
//   2   the footprint's pixels and reach
//   3   the part of the picture
//   4   the colour in halves, the mipmap's level, the dither's key
//   5                                          to_one, greatest depth
//   6                                          the region

layout(std430) restrict ACCESS buffer Placed { uvec4 placed[]; };

#define PLACED(index, vector) placed[uint(PLACED_VECTORS) * (index) + (vector)]
