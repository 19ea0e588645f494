// Where the camera is, and which way each pixel looks: for sprites that face it, and skies behind a picture.

vec3 camera_position() {
    return -(sim.view[3].xyz * mat3(sim.view));
}

// The camera's axes, as columns: to its right, up, and back toward it.
mat3 camera_axes() {
    return transpose(mat3(sim.view));
}

// The way from the camera through a place in the picture, where (0, 0) is the bottom left. Its length takes it
// to a depth of one, so `camera_position() + motes_depth(uv) * camera_ray(uv)` is what a post pass sees there.
vec3 camera_ray(vec2 uv) {
    return camera_axes() * vec3((2.0 * uv - 1.0) / vec2(sim.projection[0][0], sim.projection[1][1]), -1.0);
}
