#include "render/camera.h"

#include <cglm/cglm.h>
#include <string.h>

typedef struct {
    vec3 right, up, forward;
} Axes;

float camera_distance(const Camera *camera) {
    float distance = glm_vec3_distance((float *)camera->position, (float *)camera->target);
    return distance > 1e-12F ? distance : 1;
}

// The axes that the camera would have with no roll.
static Axes level_axes(const Camera *camera) {
    Axes axes;
    glm_vec3_sub((float *)camera->target, (float *)camera->position, axes.forward);
    glm_vec3_divs(axes.forward, camera_distance(camera), axes.forward);
    if (glm_vec3_norm(axes.forward) < 0.5F) glm_vec3_copy((vec3){0, 0, -1}, axes.forward);
    glm_vec3_cross(axes.forward, GLM_YUP, axes.right);
    if (glm_vec3_norm(axes.right) < 1e-5F) glm_vec3_copy(GLM_XUP, axes.right);
    glm_vec3_normalize(axes.right);
    glm_vec3_cross(axes.right, axes.forward, axes.up);
    return axes;
}

static Axes axes_of(const Camera *camera) {
    Axes axes = level_axes(camera);
    if (camera->roll == 0) return axes;
    glm_vec3_rotate(axes.right, glm_rad(camera->roll), axes.forward);
    glm_vec3_cross(axes.right, axes.forward, axes.up);
    return axes;
}

float camera_focal(const Camera *camera, float height) {
    return 0.5F * height / tanf(0.5F * glm_rad(camera->fov));
}

void camera_matrices(const Camera *camera, float aspect, float view[16], float projection[16]) {
    Axes axes = axes_of(camera);
    mat4 matrix;
    glm_look(GLM_VEC3_ZERO, axes.forward, axes.up, matrix);
    glm_translate(matrix, (vec3){-camera->position[0], -camera->position[1], -camera->position[2]});
    memcpy(view, matrix, sizeof matrix);
    float distance = camera_distance(camera);
    glm_perspective(glm_rad(camera->fov), aspect, 0.002F * distance, 1000 * distance, matrix);
    memcpy(projection, matrix, sizeof matrix);
}

void camera_unproject(const Camera *camera, float x, float y, float width, float height,
                      float out[3]) {
    Camera moved = *camera;
    float scale = camera_distance(camera) / camera_focal(camera, height);
    camera_move(&moved, (x - 0.5F * width) * scale, (0.5F * height - y) * scale, 0);
    glm_vec3_copy(moved.target, out);
}

// From the position to the target, after turning. It stops just short of straight up or down.
static void turned(const Camera *camera, float yaw, float pitch, vec3 out) {
    Axes axes = level_axes(camera);
    yaw += atan2f(axes.right[2], axes.right[0]);
    pitch = glm_clamp(pitch + asinf(glm_clamp(axes.forward[1], -1, 1)), -1.56F, 1.56F);
    glm_vec3_scale((vec3){cosf(pitch) * sinf(yaw), sinf(pitch), -cosf(pitch) * cosf(yaw)},
                   camera_distance(camera), out);
}

void camera_orbit(Camera *camera, float yaw, float pitch) {
    vec3 ahead;
    turned(camera, yaw, pitch, ahead);
    glm_vec3_sub(camera->target, ahead, camera->position);
}

void camera_look(Camera *camera, float yaw, float pitch) {
    vec3 ahead;
    turned(camera, yaw, pitch, ahead);
    glm_vec3_add(camera->position, ahead, camera->target);
}

void camera_move(Camera *camera, float right, float up, float forward) {
    Axes axes = axes_of(camera);
    for (int c = 0; c < 3; c++) {
        float shift = right * axes.right[c] + up * axes.up[c] + forward * axes.forward[c];
        camera->position[c] += shift;
        camera->target[c] += shift;
    }
}

static void back_away(Camera *camera, Axes axes, float distance) {
    for (int c = 0; c < 3; c++)
        camera->position[c] = camera->target[c] - distance * axes.forward[c];
}

void camera_zoom(Camera *camera, float factor) {
    back_away(camera, axes_of(camera), glm_clamp(factor * camera_distance(camera), 1e-4F, 1e9F));
}

void camera_frame(Camera *camera, const double min[3], const double max[3], float aspect) {
    Axes axes = axes_of(camera);
    vec3 half;
    for (int c = 0; c < 3; c++) {
        camera->target[c] = (float)(0.5 * (min[c] + max[c]));
        half[c] = (float)(0.5 * (max[c] - min[c]));
    }
    float slope = 0.95F * tanf(0.5F * glm_rad(camera->fov)), distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        vec3 at = {corner & 1 ? half[0] : -half[0], corner & 2 ? half[1] : -half[1],
                   corner & 4 ? half[2] : -half[2]};
        float side =
            fmaxf(fabsf(glm_vec3_dot(at, axes.right)) / aspect, fabsf(glm_vec3_dot(at, axes.up)));
        distance = fmaxf(distance, side / slope - glm_vec3_dot(at, axes.forward));
    }
    back_away(camera, axes, distance > 0 ? distance : 1);
}
