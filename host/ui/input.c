#include "ui/input.h"

#include "base/clock.h"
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

static void ask_camera(const Camera *camera, Asks *asks) {
    const float *p = camera->position, *t = camera->target;
    ask(asks, "set camera.position %.9g, %.9g, %.9g", p[0], p[1], p[2]);
    ask(asks, "set camera.target %.9g, %.9g, %.9g", t[0], t[1], t[2]);
}

// In flight the mouse steers, so the pointer is the middle of the window.
static void place(Input *input, int x, int y, const View *view) {
    bool flying = view_is_flying(view);
    input->x = flying ? 0.5F * (float)view->width : ((float)x + 0.5F) * view->density;
    input->y = flying ? 0.5F * (float)view->height : ((float)y + 0.5F) * view->density;
    input->moved = true;
}

static void ask_pointer(Input *input, bool down, const View *view, Asks *asks) {
    float at[3];
    camera_unproject(&view->camera, input->x, input->y, (float)view->width, (float)view->height,
                     at);
    SDL_Keymod held = SDL_GetModState();
    ask(asks, "pointer %.9g %.9g %.9g%s%s%s", at[0], at[1], at[2], down ? " down" : "",
        held & KMOD_SHIFT ? " shift" : "", held & KMOD_ALT ? " alt" : "");
    input->moved = false;
}

static void click(Input *input, const View *view, Asks *asks) {
    if (!view->takes_pointer || SDL_GetModState() & KMOD_CTRL) {
        ask(asks, "pick %.1f %.1f %d %d", input->x, input->y, view->width, view->height);
    } else if (!input->pointer_down) {
        ask_pointer(input, true, view, asks);
        ask_pointer(input, false, view, asks);
    }
}

static void on_button(Input *input, const SDL_MouseButtonEvent *event, const View *view,
                      Asks *asks) {
    bool down = event->state == SDL_PRESSED;
    if (event->button == SDL_BUTTON_RIGHT) {
        if (down == input->pointer_down) return;
        place(input, event->x, event->y, view);
        ask_pointer(input, input->pointer_down = down, view, asks);
    } else if (down && !input->dragging && event->button <= SDL_BUTTON_MIDDLE) {
        input->dragging = event->button;
        input->travel[0] = input->travel[1] = 0;
        input->dragged = false;
    } else if (!down && event->button == input->dragging) {
        input->dragging = 0;
        place(input, event->x, event->y, view);
        if (!input->dragged && event->button == SDL_BUTTON_LEFT) click(input, view, asks);
    }
}

static void on_motion(Input *input, const SDL_MouseMotionEvent *event, const View *view,
                      Asks *asks) {
    place(input, event->x, event->y, view);
    float right = (float)event->xrel, down = (float)event->yrel, height = (float)view->height;
    if (input->dragging && !input->dragged) {
        right = input->travel[0] += right;
        down = input->travel[1] += down;
        input->dragged = hypotf(right, down) > CLICK_SLOP;
    }
    Camera camera = view->camera;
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
    ask_camera(&camera, asks);
}

static void on_key(Input *input, const SDL_KeyboardEvent *event, const View *view, Asks *asks) {
    for (size_t i = 0; i < COUNT_OF(flight); i++) {
        if (flight[i].key != event->keysym.scancode) continue;
        input->flight &= ~(1U << i);
        if (event->state != SDL_PRESSED || !view_is_flying(view)) break;
        input->flight |= 1U << i;
        return;
    }
    if (event->state == SDL_PRESSED) keys_press(input, event, view, asks);
}

void input_event(Input *input, const SDL_Event *event, const View *view, Asks *asks) {
    if (event->type == SDL_QUIT) ask(asks, "quit");
    if (event->type == SDL_DROPFILE) action_open(view, event->drop.file, asks);
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP)
        on_key(input, &event->key, view, asks);
    if (!view->name) return;
    if (event->type == SDL_MOUSEMOTION) on_motion(input, &event->motion, view, asks);
    if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP)
        on_button(input, &event->button, view, asks);
    if (event->type == SDL_MOUSEWHEEL) {
        Camera camera = view->camera;
        camera_zoom(&camera, powf(ZOOM_NOTCH, event->wheel.preciseY));
        ask_camera(&camera, asks);
    }
}

void input_update(Input *input, const View *view, Asks *asks) {
    double now = clock_seconds();
    float seconds = (float)fmin(now - input->last_update, 0.25);
    input->last_update = now;
    editors_reap(&input->editors, &asks->error);
    if (!view->name) return;
    if (input->flight && view_is_flying(view)) {
        Camera camera = view->camera;
        float stride = FLIGHT_SPEED * camera_distance(&camera) * seconds;
        for (size_t i = 0; i < COUNT_OF(flight); i++)
            if (input->flight & 1U << i)
                camera_move(&camera, stride * flight[i].right, stride * flight[i].up,
                            stride * flight[i].forward);
        ask_camera(&camera, asks);
        place(input, 0, 0, view);
    }
    if (input->moved) ask_pointer(input, input->pointer_down, view, asks);
}

void input_free(Input *input) {
    editors_free(&input->editors);
}
