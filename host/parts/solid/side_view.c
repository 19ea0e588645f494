#include "parts/solid/side_view.h"

#include <cglm/cglm.h>
#include <string.h>

// In widths of the view: far enough for nearly parallel rays.
static const float DISTANCE = 8;

static void free_canvas(SideView *view) {
    glDeleteTextures(1, &view->canvas.light);
    glDeleteTextures(1, &view->canvas.depth);
    view->canvas = (Canvas){0};
    view->size = 0;
}

static bool reserve(SideView *view, uint32_t size, Error *error) {
    if (view->size == size) return true;
    free_canvas(view);
    view->canvas =
        (Canvas){texture_create(GL_RGBA16F, size, size), texture_create(GL_R32F, size, size)};
    view->size = size;
    if (!gpu_out_of_memory()) return true;
    free_canvas(view);
    return fail(error, "the GPU has no memory for shadows");
}

// From world space to the camera's frame, in which y is down and z is the depth.
static void frame_of(const Camera *camera, mat4 frame) {
    mat4 view, projection;
    camera_matrices(camera, 1, (float *)view, (float *)projection);
    glm_scale_make(frame, (vec3){1, -1, -1});
    glm_mat4_mul(frame, view, frame);
}

void side_view_to_world(const Camera *camera, float matrix[16]) {
    mat4 frame;
    frame_of(camera, frame);
    glm_mat4_inv(frame, frame);
    memcpy(matrix, frame, sizeof frame);
}

bool side_view_draw(SideView *view, Renderer *renderer, const WorldMoment *moment, const Look *look,
                    const float direction[3], Error *error) {
    if (!reserve(view, CLAMP(look->height, 64, 2048), error)) return false;
    // A little more than the picture spans at the target.
    view->width = 1.2F * (float)MAX(look->width, look->height) * camera_distance(&look->camera) /
                  camera_focal(&look->camera, (float)look->height);
    mat4 to_world, to_side;
    side_view_to_world(&look->camera, (float *)to_world);

    Look side = *look;
    side.depth_only = true;
    side.width = side.height = view->size;
    side.camera.roll = 0;
    side.camera.fov = glm_deg(2 * atanf(0.5F / DISTANCE));
    glm_mat4_mulv3(to_world, (float *)direction, 0, side.camera.position);
    for (int c = 0; c < 3; c++)
        side.camera.position[c] =
            side.camera.target[c] + DISTANCE * view->width * side.camera.position[c];

    mat4 to_texture = {{DISTANCE, 0, 0, 0}, {0, DISTANCE, 0, 0}, {0.5F, 0.5F, 1, 0}, {0, 0, 0, 1}};
    frame_of(&side.camera, to_side);
    glm_mat4_mul(to_side, to_world, to_side);
    glm_mat4_mul(to_texture, to_side, to_side);
    memcpy(view->matrix, to_side, sizeof view->matrix);
    return raster_draw(&view->raster, &renderer->states, moment, &side, view->canvas, error);
}

void side_view_free(SideView *view) {
    raster_free(&view->raster);
    free_canvas(view);
}
