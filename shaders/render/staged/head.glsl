// Starts a kernel that draws the dots which a behaviour's program has left in a buffer: see
// host/render/dots.h. The style's own code follows, and then main.glsl.
#define MOTES_GROUP_SIZE 256u
layout(local_size_x = 256) in;

#include <behaviour/common.glsl>
#include <render/dot.glsl>
#include <render/frame.glsl>
