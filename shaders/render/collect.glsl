// For a kernel that decodes one band of the frame into a canvas. Such a kernel also clears the frame,
// which costs far less there than through the driver.
layout(local_size_x = 16, local_size_y = 16) in;

layout(std430) restrict buffer Frame { uint frame[]; };
layout(binding = 0, rgba16f) uniform restrict writeonly image2D color;

uniform ivec2 size;
uniform ivec2 band; // Its first row, and how many it has.

// The test makes the write wait for the read. One that is sent sooner is far slower on NVIDIA.
void clear(uint index, uint word) {
    if (word != 0u) frame[index] = 0u;
}
