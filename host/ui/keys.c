// The keys, as one table.
#include "base/parts.h"
#include "behaviour/locate.h"
#include "lib/path.h"
#include "run/own_copy.h"
#include "run/switching.h"
#include "ui/actions.h"
#include "ui/input.h"

typedef struct {
    Input *input;
    const View *view;
    CommandQueue *queue;
    SDL_Keysym key;
} Press;

static void use_numbered(const Press *press) {
    Pairs all = actions_behaviours(press->view);
    size_t index = (size_t)(press->key.scancode - SDL_SCANCODE_1);
    if (index < all.count)
        action_use(all.items[index].name, press->key.mod & KMOD_SHIFT, press->queue);
    pairs_free(&all);
}

// The looks after the first two suit only the behaviours that are written for them.
static void next_look(const Press *press) {
    const View *view = press->view;
    Input *input = press->input;
    if (!view->name) return;
    uint32_t now = view->settings->render.look;
    if (now > 1 || !string_is(input->look_owner, view->path)) {
        string_replace(&input->look_owner, view->path);
        input->own_look = now > 1 ? now : 0;
    }
    uint32_t next = now == 0 && look_choices()[1] ? 1 : now == 1 ? input->own_look : 0;
    queue_command(press->queue, "set", SETTING(render.look), look_choices()[next]);
}

// There are too many examples to go through them all, so Tab stops only at those that order.txt
// lists, and those that have run.
static void drop_examples(Pairs *all, const View *view) {
    char *examples = locate_data("examples");
    Pairs first = actions_first_behaviours();
    for (size_t i = all->count; i-- > 0;) {
        const Pair *pair = &all->items[i];
        char *path = path_real(pair->value);
        if (path_is_inside(path, examples) && !pairs_get(&first, pair->name) &&
            !strings_have(&view->opened, path))
            pairs_remove(all, pair->name);
        free(path);
    }
    pairs_free(&first);
    free(examples);
}

static void use_next(const Press *press) {
    Pairs all = actions_behaviours(press->view);
    drop_examples(&all, press->view);
    size_t next = 0;
    for (size_t i = 0; i < all.count; i++)
        if (path_is_same(all.items[i].value, press->view->path)) next = (i + 1) % all.count;
    if (all.count) action_use(all.items[next].name, press->key.mod & KMOD_SHIFT, press->queue);
    pairs_free(&all);
}

static void switch_back(const Press *press) {
    action_use(SWITCH_BACK, false, press->queue);
}

static void undo_or_redo(const Press *press) {
    queue_command(press->queue, press->key.mod & KMOD_SHIFT ? "redo" : "undo");
}

static void toggle_pause(const Press *press) {
    action_toggle_pause(press->view, press->queue);
}

static void step_once(const Press *press) {
    action_step(press->queue);
}

static void screenshot(const Press *press) {
    action_screenshot(press->queue);
}

static void record(const Press *press) {
    action_toggle_video(press->view, press->queue);
}

void keys_open_editor(Input *input, const View *view, CommandQueue *queue) {
    const char *path = view->shader;
    int line = 0;
    for (size_t i = view->problem_count; i-- > 0;) {
        const Problem *problem = view->problems[i];
        if (!path_is_file(problem->file) || path_has_extension(problem->file, ".so")) continue;
        path = problem->file;
        line = problem->line;
    }
    if (path && path_is_file(path) && !path_has_extension(path, ".so"))
        editors_open(&input->editors, path, line, &queue->error);
    else
        fail(&queue->error, "there is no shader file to edit");
}

// A save that is broken has been made in place on purpose, and is mended there.
static void edit(const Press *press) {
    const View *view = press->view;
    bool has_broken_save = view->problem_count > view->fault_count;
    press->input->edits_copy =
        view->behaviour && !has_broken_save && own_copy_is_needed(view->behaviour);
    if (press->input->edits_copy)
        queue_command(press->queue, "copy");
    else
        keys_open_editor(press->input, view, press->queue);
}

static void toggle_list(const Press *press) {
    press->input->lists_keys = !press->input->lists_keys;
}

static void escape(const Press *press) {
    if (press->input->lists_keys)
        press->input->lists_keys = false;
    else if (view_is_flying(press->view))
        queue_command(press->queue, "set", SETTING(camera.mode), "orbit");
    else
        queue_command(press->queue, "set", SETTING(window.fullscreen), "false");
}

// A row does one of three things. With no key it only tells of what input.c does.
static const struct {
    const char *label, *help;
    SDL_Keycode keys[2];
    void (*run)(const Press *press);
    const char *command;
    const char *toggles; // A switch or a choice, which it moves to the next value.
    bool control, repeats;
} keys[] = {
    {"Behaviour", .help = ""},
    {"1 to 9", "Switch; with Shift, keep the particles", {SDLK_1}, .run = use_numbered},
    {"Tab", "The next behaviour; with Shift, keep them", {SDLK_TAB}, .run = use_next},
    {"Ctrl+Tab", "Back to the one before", {SDLK_TAB}, .run = switch_back, .control = true},
    {"Ctrl+O", .help = "Choose one from pictures, or by typing"},
    {"E", "Edit the shader, at the error if any", {SDLK_e}, .run = edit},
    {"Time", .help = ""},
    {"Space or P", "Pause or resume", {SDLK_SPACE, SDLK_p}, .run = toggle_pause},
    {".", "Take one step", {SDLK_PERIOD}, .run = step_once, .repeats = true},
    {"R", "Reset", {SDLK_r}, .command = "reset"},
    {"Backspace", "Rewind, to before the last reload", {SDLK_BACKSPACE}, .command = "rewind"},
    {"Ctrl+Z",
     "Undo a reset or switch; with Shift, redo",
     {SDLK_z},
     .run = undo_or_redo,
     .control = true},
    {"Window", .help = ""},
    {"H", "Hide or show the panel", {SDLK_h}, .toggles = "window.panel"},
    {"F1 or K", "List the keys", {SDLK_F1, SDLK_k}, .run = toggle_list},
    {"F9", "Start or stop recording", {SDLK_F9}, .run = record},
    {"F11", "Fullscreen", {SDLK_F11}, .toggles = SETTING(window.fullscreen)},
    {"F12", "Screenshot", {SDLK_F12}, .run = screenshot},
    {"Esc", "Leave a menu, this list, flight or fullscreen", {SDLK_ESCAPE}, .run = escape},
    {"Ctrl+Q", "Quit", {SDLK_q}, .command = "quit", .control = true},
    {"View", .help = ""},
    {"F", "Frame all the particles", {SDLK_f}, .command = "frame"},
    {"L", "The next look: glow, solid, or its own", {SDLK_l}, next_look},
    {"C", "Orbit or fly", {SDLK_c}, .toggles = SETTING(camera.mode)},
    {"W A S D", .help = "Fly; Space is up and Shift is down"},
    {"Mouse", .help = ""},
    {"Drag", .help = "Orbit"},
    {"Middle drag", .help = "Pan"},
    {"Wheel", .help = "Zoom"},
    {"Ctrl+click", .help = "Watch a particle"},
    {"Right button", .help = "Hold the pointer down"},
};

static void toggle(const View *view, const char *name, CommandQueue *queue) {
    Slice slice;
    if (parts_explain(name, &queue->error)) return;
    if (!params_slice(&view->settings->named, name, &slice, &queue->error)) return;
    Text other = {0};
    const Param *param = slice.param;
    size_t next = (size_t)param->values[0] + 1;
    bool is_past_last = param->form == FORM_CHOICE ? !param->choices[next] : next > 1;
    slice_format(slice, &(double){is_past_last ? 0 : (double)next}, &other);
    queue_command(queue, "set", name, other.data);
    text_free(&other);
}

static void send_to_plugin(SDL_Keysym key, CommandQueue *queue) {
    bool modifier = key.scancode >= SDL_SCANCODE_LCTRL && key.scancode <= SDL_SCANCODE_RGUI;
    const char *name = SDL_GetKeyName(key.sym);
    if (!modifier && *name) queue_command(queue, "key", name);
}

SDL_Keycode keys_code(SDL_Keysym key) {
    // SDL numbers the places of the letters, digits and marks in this order, from A.
    static const char us_layout[] = "abcdefghijklmnopqrstuvwxyz1234567890\r\033\b\t -=[]\\\\;'`,./";
    bool has_latin_letters = SDL_GetScancodeFromKey(SDLK_a) != SDL_SCANCODE_UNKNOWN;
    if (has_latin_letters || key.scancode < SDL_SCANCODE_A || key.scancode > SDL_SCANCODE_SLASH)
        return key.sym;
    return us_layout[key.scancode - SDL_SCANCODE_A];
}

void keys_press(Input *input, const SDL_KeyboardEvent *event, const View *view,
                CommandQueue *queue) {
    SDL_Keysym key = event->keysym;
    key.sym = keys_code(key);
    // Such keys are the desktop's, as in Alt+Tab.
    if (key.mod & (KMOD_LALT | KMOD_GUI) || key.sym == SDLK_UNKNOWN) return;
    // Some keyboards need Shift for their digits, so the row is known by its place.
    bool digit = key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9;
    SDL_Keycode code = digit ? SDLK_1 : key.sym;
    bool control = key.mod & KMOD_CTRL;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if ((code != keys[i].keys[0] && code != keys[i].keys[1]) || control != keys[i].control)
            continue;
        if (event->repeat && !keys[i].repeats) return;
        if (keys[i].run) keys[i].run(&(Press){input, view, queue, key});
        if (keys[i].command) queue_command(queue, keys[i].command);
        if (keys[i].toggles) toggle(view, keys[i].toggles, queue);
        return;
    }
    if (view->name && !control) send_to_plugin(key, queue);
}

static void add_row(Pairs *rows, const char *label, const char *help) {
    array_push(rows, (Pair){string_copy(label), string_copy(help), 0});
}

Pairs keys_list(const View *view) {
    Pairs rows = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) add_row(&rows, keys[i].label, keys[i].help);
    char *lines = string_copy(view->help);
    if (lines) add_row(&rows, view->name, "");
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        char *colon = strstr(line, ": ");
        if (colon) *colon = '\0';
        if (colon) colon[2] = (char)SDL_toupper(colon[2]);
        if (*line) add_row(&rows, colon ? line : "", colon ? colon + 2 : line);
    }
    free(lines);
    return rows;
}
