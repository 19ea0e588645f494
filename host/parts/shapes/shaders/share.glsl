// Shares out the drawing. In a first run each small shape gets an invocation, and each large one is
// listed as tasks. In a second each task gets a team.
layout(local_size_x = 128) in;

layout(std430) restrict readonly buffer Sizes { uint sizes[]; };
layout(std430) restrict buffer Tasks {
    uint task_count;
    uvec2 tasks[]; // The slot; and which of how many parts of that shape, in 16 bits each.
};

uniform uint in_teams;
uniform uint task_pixels, task_room;
uniform uint most_pixels; // That one shape may try.

bool in_band(ivec2 rows) {
    return rows.x < motes_band.x + motes_band.y && rows.y > motes_band.x;
}

// Whether this invocation is to draw every `stride`th pixel of a shape, from the `first`.
bool find_work(out Shape shape, out uint first, out uint stride) {
    uint invocation = motes_invocation(gl_WorkGroupSize), slot;
    first = 0u;
    stride = 1u;
    if (in_teams != 0u) {
        if (invocation / TEAM >= min(task_count, task_room)) return false;
        uvec2 task = tasks[invocation / TEAM];
        slot = task.x;
        first = (task.y & 0xffffu) * TEAM + invocation % TEAM;
        stride = (task.y >> 16) * TEAM;
    } else {
        if (!find_slot(invocation, slot)) return false;
        uint size = min(sizes[slot], most_pixels);
        if (size > SMALL) {
            uint parts = (size + task_pixels - 1u) / task_pixels, at = atomicAdd(task_count, parts);
            for (uint part = 0u; part < parts && at + part < task_room; part++) tasks[at + part] = uvec2(slot, parts << 16 | part);
        }
        if (size == 0u || size > SMALL) return false;
    }
    shape = read_shape(slot);
    return true;
}
