#include "ui/input.h"

#include "lib/clock.h"
#include "lib/number.h"
#include "run/own_copy.h"
#include "ui/actions.h"

#include <math.h>

static const float CLICK_SLOP = 4;       // In the mouse's units.
static const float ORBIT_TURN = 3.5F;    // Radians for a drag as long as the window is high.
static const float LOOK_TURN = 0.0025F;  // Radians for one unit of the mouse.
static const float ZOOM_NOTCH = 0.88F;   // What a notch of the wheel leaves of the distance.
static const float FLIGHT_SPEED = 0.45F; // Distances to the target in a second.

// By place rather than by letter, so that they suit any keyboard.
static const struct {
    SDL_Scancode key;
    float right, up, forward;
} flight[] = {
    {SDL_SCANCODE_W, 0, 0, 1},       {SDL_SCANCODE_S, 0, 0, -1},    {SDL_SCANCODE_D, 1, 0, 0},
    {SDL_SCANCODE_A, -1, 0, 0},      {SDL_SCANCODE_SPACE, 0, 1, 0}, {SDL_SCANCODE_LSHIFT, 0, -1, 0},
    {SDL_SCANCODE_RSHIFT, 0, -1, 0},
};

static void queue_point(const char *setting, const float point[3], CommandQueue *queue) {
    queue_command(queue, "set", setting, number_float(point[0]).text, number_float(point[1]).text,
                  number_float(point[2]).text);
}

static void queue_camera(const Camera *camera, CommandQueue *queue) {
    queue_point(SETTING(camera.position), camera->position, queue);
    queue_point(SETTING(camera.target), camera->target, queue);
}

// In flight the mouse steers, so the pointer is the middle of the window.
static void place(Input *input, int x, int y, const View *view) {
    bool flying = view_is_flying(view);
    input->x = flying ? 0.5F * (float)view->picture_width : ((float)x + 0.5F) * view->density;
    input->y = flying ? 0.5F * (float)view->height : ((float)y + 0.5F) * view->density;
    input->moved = true;
}

static void queue_pointer(Input *input, bool down, const View *view, CommandQueue *queue) {
    float at[3];
    camera_unproject(view->camera, input->x, input->y, (float)view->picture_width,
                     (float)view->height, at);
    SDL_Keymod held = SDL_GetModState();
    const char *flags[3] = {0}, **next = flags;
    if (down) *next++ = "down";
    if (held & KMOD_SHIFT) *next++ = "shift";
    if (held & KMOD_ALT) *next = "alt";
    queue_command(queue, "pointer", number_float(at[0]).text, number_float(at[1]).text,
                  number_float(at[2]).text, flags[0], flags[1], flags[2]);
    input->moved = false;
}

static void click(Input *input, const View *view, CommandQueue *queue) {
    if (!view->takes_pointer || SDL_GetModState() & KMOD_CTRL) {
        queue_command(queue, "pick", number_float(input->x).text, number_float(input->y).text,
                      number_double(view->picture_width).text, number_double(view->height).text);
    } else if (!input->pointer_down) {
        queue_pointer(input, true, view, queue);
        queue_pointer(input, false, view, queue);
    }
}

static void on_button(Input *input, const SDL_MouseButtonEvent *event, const View *view,
                      CommandQueue *queue) {
    bool down = event->state == SDL_PRESSED;
    if (event->button == SDL_BUTTON_RIGHT) {
        if (down == input->pointer_down) return;
        place(input, event->x, event->y, view);
        input->pointer_down = down;
        queue_pointer(input, down, view, queue);
    } else if (down && !input->dragging && event->button <= SDL_BUTTON_MIDDLE) {
        input->dragging = event->button;
        input->travel[0] = input->travel[1] = 0;
        input->dragged = false;
    } else if (!down && event->button == input->dragging) {
        input->dragging = 0;
        place(input, event->x, event->y, view);
        if (!input->dragged && event->button == SDL_BUTTON_LEFT) click(input, view, queue);
    }
}

static void on_motion(Input *input, const SDL_MouseMotionEvent *event, const View *view,
                      CommandQueue *queue) {
    place(input, event->x, event->y, view);
    float right = (float)event->xrel, down = (float)event->yrel, height = (float)view->height;
    if (input->dragging && !input->dragged) {
        input->travel[0] += right;
        input->travel[1] += down;
        right = input->travel[0];
        down = input->travel[1];
        input->dragged = hypotf(right, down) > CLICK_SLOP;
    }
    Camera camera = *view->camera;
    if (view_is_flying(view)) {
        camera_look(&camera, LOOK_TURN * (float)event->xrel, -LOOK_TURN * (float)event->yrel);
    } else if (!input->dragging || !input->dragged) {
        return;
    } else if (input->dragging == SDL_BUTTON_MIDDLE) {
        float scale = view->density * camera_distance(&camera) / camera_focal(&camera, height);
        camera_move(&camera, -right * scale, down * scale, 0);
    } else {
        float scale = view->density * ORBIT_TURN / height;
        camera_orbit(&camera, right * scale, -down * scale);
    }
    queue_camera(&camera, queue);
}

static void on_key(Input *input, const SDL_KeyboardEvent *event, const View *view,
                   CommandQueue *queue) {
    for (size_t i = 0; i < COUNT_OF(flight); i++) {
        if (flight[i].key != event->keysym.scancode) continue;
        input->flight &= ~(1U << i);
        if (event->state != SDL_PRESSED || !view_is_flying(view)) break;
        input->flight |= 1U << i;
        return;
    }
    if (event->state == SDL_PRESSED) keys_press(input, event, view, queue);
}

void input_event(Input *input, const SDL_Event *event, const View *view, CommandQueue *queue) {
    if (event->type == SDL_QUIT) queue_command(queue, "quit");
    if (event->type == SDL_DROPFILE) action_open(view, event->drop.file, queue);
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP)
        on_key(input, &event->key, view, queue);
    if (!view->name) return;
    if (event->type == SDL_MOUSEMOTION) on_motion(input, &event->motion, view, queue);
    if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP)
        on_button(input, &event->button, view, queue);
    if (event->type == SDL_MOUSEWHEEL) {
        Camera camera = *view->camera;
        camera_zoom(&camera, powf(ZOOM_NOTCH, event->wheel.preciseY));
        queue_camera(&camera, queue);
    }
}

void input_update(Input *input, const View *view, CommandQueue *queue) {
    double now = clock_seconds();
    float seconds = (float)fmin(now - input->last_update, 0.25);
    input->last_update = now;
    editors_reap(&input->editors, &queue->error);
    if (!view->name) return;
    if (input->edits_copy && !own_copy_is_needed(view->behaviour))
        keys_open_editor(input, view, queue);
    input->edits_copy = false;
    if (input->flight && view_is_flying(view)) {
        Camera camera = *view->camera;
        float stride = FLIGHT_SPEED * camera_distance(&camera) * seconds;
        for (size_t i = 0; i < COUNT_OF(flight); i++)
            if (input->flight & 1U << i)
                camera_move(&camera, stride * flight[i].right, stride * flight[i].up,
                            stride * flight[i].forward);
        queue_camera(&camera, queue);
        place(input, 0, 0, view);
    }
    if (input->moved) queue_pointer(input, input->pointer_down, view, queue);
}

void input_free(Input *input) {
    free(input->look_owner);
    editors_free(&input->editors);
}
