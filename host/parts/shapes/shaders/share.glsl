// Shares out the drawing. In a first run each small shape gets an invocation, and each large one is
// listed as tasks. In a second each task gets a team.
// The work is uneven, and a group holds its registers until its slowest invocation ends. So a group is one warp on
// NVIDIA, and elsewhere as wide as the widest.
#ifdef GL_NV_gpu_shader5
layout(local_size_x = 32) in;
#else
layout(local_size_x = 64) in;
#endif

#ifndef MESHES
layout(std430) restrict readonly buffer Sizes { uint sizes[]; };
#endif
layout(std430) restrict buffer Tasks {
    uint task_count;
    uvec2 tasks[]; // The item; and which of how many parts of that shape, in 16 bits each.
};

uniform uint in_teams; // This is the second run.
uniform uint task_pixels, task_room;
uniform uint most_pixels; // That one shape may try.
uniform uint most_tiled;  // A shape that is not small, and has no more pixels than this, is left to tiles/.

bool in_band(ivec2 rows) {
    return rows.x < motes_band.x + motes_band.y && rows.y > motes_band.x;
}

// Whether a shape of that many pixels is too large for one invocation. If so, it is listed as tasks.
bool leave_to_teams(uint item, uint pixels) {
    uint size = min(pixels, most_pixels);
    if (size <= SMALL) return false;
    uint parts = (size + task_pixels - 1u) / task_pixels, at = atomicAdd(task_count, parts);
    for (uint part = 0u; part < parts && at + part < task_room; part++) tasks[at + part] = uvec2(item, parts << 16 | part);
    return true;
}

// Whether this invocation is to draw every `stride`th pixel of a shape, from the `first`.
bool find_work(out uint item, out uint first, out uint stride) {
    uint invocation = motes_invocation(gl_WorkGroupSize);
    item = first = 0u;
    stride = 1u;
    if (in_teams != 0u) {
        if (invocation / TEAM >= min(task_count, task_room)) return false;
        uvec2 task = tasks[invocation / TEAM];
        item = task.x;
        first = (task.y & 0xffffu) * TEAM + invocation % TEAM;
        stride = (task.y >> 16) * TEAM;
        return true;
    }
    if (!find_item(invocation, item)) return false;
#ifdef MESHES
    return true; // No size is kept for a mesh's triangles.
#else
    uint size = sizes[item];
    return size != 0u && (size <= SMALL || size > most_tiled) && !leave_to_teams(item, size);
#endif
}

// A kernel that includes this file defines the functions for its sort of shape.
#if defined(SPRITES)
void draw_sprite(Shape shape, Sprite sprite, uint first, uint stride);
#else
void draw_triangle(Shape shape, Triangle triangle, uint first, uint stride);
#endif
#if !defined(SPRITES) && !defined(MESHES)
void draw_dot(Shape shape, uint first, uint stride);
void draw_line(Shape shape, uint first, uint stride);
#endif

void main() {
    uint item, first, stride;
    if (!find_work(item, first, stride)) return;
    Shape shape = read_shape(item);
#if defined(SPRITES)
    Sprite sprite;
    if (!place_sprite(shape, sprite)) return;
    ivec4 box = box_of(sprite.region); // Soft edges may cover pixels of the region above and below the corners.
    if (in_band(ivec2(box.y, box.y + box.w))) draw_sprite(shape, sprite, first, stride);
#elif defined(MESHES)
    Triangle triangle;
    if (!place_triangle(shape, triangle) || !in_band(triangle.region.rows)) return;
    if (in_teams == 0u && shape.is_coarse && leave_to_teams(item, pixels_in(triangle.region))) return;
    draw_triangle(shape, triangle, first, stride);
#else
    Triangle triangle;
    if (shape.kind == MOTES_DOT)
        draw_dot(shape, first, stride);
    else if (shape.kind == MOTES_LINE)
        draw_line(shape, first, stride);
    else if (place_triangle(shape, triangle) && in_band(triangle.region.rows))
        draw_triangle(shape, triangle, first, stride);
#endif
}
