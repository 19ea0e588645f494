// Creates the panel, takes its input and builds its frames.
#include "parts/panel/internal.h"

#include <algorithm>
#include <backends/imgui_impl_opengl3.h>
#include <cmath>

static const size_t MOST_TOASTS = 4;
// ImGui needs this many frames to measure a new card and to move the keyboard's focus.
static const int FRAMES_TO_SETTLE = 3;

// The keys that edit a line of text. Any other gives false.
static bool editing_key(SDL_Keycode code, ImGuiKey *key) {
    const std::pair<SDL_Keycode, ImGuiKey> keys[] = {
        {SDLK_LEFT, ImGuiKey_LeftArrow},
        {SDLK_RIGHT, ImGuiKey_RightArrow},
        {SDLK_HOME, ImGuiKey_Home},
        {SDLK_END, ImGuiKey_End},
        {SDLK_DELETE, ImGuiKey_Delete},
        {SDLK_BACKSPACE, ImGuiKey_Backspace},
        {SDLK_RETURN, ImGuiKey_Enter},
        {SDLK_KP_ENTER, imgui_keypad_enter()},
        {SDLK_ESCAPE, ImGuiKey_Escape},
        {SDLK_a, ImGuiKey_A},
        {SDLK_c, ImGuiKey_C},
        {SDLK_v, ImGuiKey_V},
        {SDLK_x, ImGuiKey_X},
        {SDLK_z, ImGuiKey_Z},
    };
    for (const auto &entry : keys) {
        if (entry.first != code) continue;
        *key = entry.second;
        return true;
    }
    return false;
}

Panel *panel_create(SDL_Window *window, const Readings *readings) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    imgui_connect_input();
    ImGui_ImplOpenGL3_Init("#version 430 core");
    auto *panel = new Panel;
    panel->window = window;
    panel->readings = readings;
    return panel;
}

void panel_destroy(Panel *panel) {
    close_picker(panel->picker);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
    delete panel;
}

// Lays everything out, and acts on the input so far. Returns when it next changes by itself.
static double build(Panel &panel, const View *view, CommandQueue *queue) {
    ImGuiIO &io = ImGui::GetIO();
    const double now = clock_seconds();
    panel.view = view;
    panel.queue = queue;
    theme_apply(panel.window, view->density);
    io.DisplaySize = {static_cast<float>(view->width), static_cast<float>(view->height)};
    io.DeltaTime = static_cast<float>(CLAMP(now - panel.last_frame, 1e-6, 1));
    if (view_is_flying(view)) {
        io.MousePos = {-FLT_MAX, -FLT_MAX};
        io.MouseDown[0] = io.MouseDown[1] = io.MouseDown[2] = false;
        imgui_set_modifiers(false, false);
    }
    panel.last_frame = now;
    // What was said of a run is not true of the next. This frame's notices may be about that one.
    if (panel.restarts != view->restarts) {
        const auto is_old = [](const Toast &toast) { return toast.has_shown; };
        panel.toasts.erase(std::remove_if(panel.toasts.begin(), panel.toasts.end(), is_old),
                           panel.toasts.end());
        panel.restarts = view->restarts;
    }
    ImGui::NewFrame();
    panel.side = 0;
    panel.bar_top = io.DisplaySize.y - px(4);
    panel.plots = false;
    panel.pointed_at.clear();
    // In a very small window the picture matters more.
    if (panel_is_shown(view->settings) && io.DisplaySize.x >= px(400) &&
        io.DisplaySize.y >= px(160)) {
        show_sidebar(panel);
        if (view->name) {
            show_transport(panel);
            show_score(panel);
            show_instruments(panel);
        }
    }
    show_problems(panel);
    const double next = show_toasts(panel);
    if (panel.lists_keys) show_keys(panel);
    show_picker(panel);
    ImGui::EndFrame();
    io.MouseWheel = 0;
    return next;
}

// ImGui only sees the state at the start of a frame. So that no quick press is lost when frames are
// slow, each event gets frames of its own, which are never drawn.
static void settle(Panel &panel, const View *view, CommandQueue *queue) {
    for (int i = 0; i < FRAMES_TO_SETTLE; i++) build(panel, view, queue);
}

static bool on_button(Panel &panel, const SDL_MouseButtonEvent &event, const View *view,
                      CommandQueue *queue) {
    ImGuiIO &io = ImGui::GetIO();
    const bool down = event.state == SDL_PRESSED;
    io.MousePos = {static_cast<float>(event.x) * view->density,
                   static_cast<float>(event.y) * view->density};
    build(panel, view, queue);
    // A click that only ends some typing is not meant for the particles.
    const bool taken = io.WantCaptureMouse || io.WantTextInput;
    if (event.button > SDL_BUTTON_RIGHT) return false;
    io.MouseDown[event.button == SDL_BUTTON_LEFT ? 0 : SDL_BUTTON_RIGHT + 1 - event.button] = down;
    settle(panel, view, queue);
    return down && taken;
}

static bool on_key(Panel &panel, const SDL_KeyboardEvent &event, const View *view,
                   CommandQueue *queue) {
    imgui_set_modifiers(event.keysym.mod & KMOD_CTRL, event.keysym.mod & KMOD_SHIFT);
    const SDL_Keycode code = keys_code(event.keysym);
    const bool is_picking = !panel.picker.choices.empty();
    if (event.state == SDL_PRESSED && code == SDLK_o && event.keysym.mod & KMOD_CTRL) {
        panel.picker.opens = !is_picking;
        settle(panel, view, queue);
        return true;
    }
    if (event.state == SDL_PRESSED && is_picking && picker_key(panel.picker, code)) return true;
    const bool closes_popup =
        event.keysym.sym == SDLK_ESCAPE && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (!(ImGui::GetIO().WantTextInput || closes_popup || is_picking) || event.state != SDL_PRESSED)
        return false;
    ImGuiKey key;
    if (!editing_key(code, &key)) return true;
    imgui_set_key(key, true);
    build(panel, view, queue);
    build(panel, view, queue);
    imgui_set_key(key, false);
    settle(panel, view, queue);
    return true;
}

static bool on_drop(const Panel &panel, const char *path, const View *view, CommandQueue *queue) {
    const char *name = panel.takes_drop.c_str();
    Slice slice;
    Error ignored = {};
    if (!view->params || !params_slice(view->params, name, &slice, &ignored) ||
        !actions_suits_parameter(slice.param, path))
        return false;
    queue_command(queue, "set", name, path);
    return true;
}

bool panel_event(Panel *panel, const SDL_Event *event, const View *view, CommandQueue *queue) {
    ImGuiIO &io = ImGui::GetIO();
    if (view_is_flying(view)) return false;
    switch (event->type) {
    case SDL_MOUSEMOTION:
        io.MousePos = {static_cast<float>(event->motion.x) * view->density,
                       static_cast<float>(event->motion.y) * view->density};
        // With a button held, input.c knows whether the drag is its own.
        return io.WantCaptureMouse && (!event->motion.state || ImGui::IsAnyItemActive());
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: return on_button(*panel, event->button, view, queue);
    case SDL_MOUSEWHEEL:
        io.MouseWheel = event->wheel.preciseY;
        build(*panel, view, queue);
        return io.WantCaptureMouse;
    case SDL_KEYDOWN:
    case SDL_KEYUP: return on_key(*panel, event->key, view, queue);
    case SDL_TEXTINPUT:
        if (!io.WantTextInput) return false;
        io.AddInputCharactersUTF8(event->text.text);
        build(*panel, view, queue);
        return true;
    case SDL_DROPFILE: return on_drop(*panel, event->drop.file, view, queue);
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE && !ImGui::IsAnyMouseDown())
            io.MousePos = {-FLT_MAX, -FLT_MAX};
        return false;
    default: return false;
    }
}

double panel_draw(Panel *panel, const View *view, bool lists_keys, CommandQueue *queue) {
    panel->lists_keys = lists_keys;
    // A card is placed by the size that it had in the frame before, and there may be no frame
    // after.
    settle(*panel, view, queue);
    const double next = build(*panel, view, queue);
    // A reload may have taken away the field that was being typed in.
    if (!ImGui::IsAnyItemActive()) panel->typing_in = 0;
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    return ImGui::GetIO().WantTextInput ? MIN(next, clock_seconds() + 0.2) : next;
}

void panel_toast(Panel *panel, const Notice *notice, Tone tone) {
    std::vector<Toast> &toasts = panel->toasts;
    // What was said of the code before a reload may be true no longer.
    if (tone == TONE_GOOD) toasts.clear();
    if (!toasts.empty() && (toasts.back().text == notice->text || toasts.back().tone == TONE_BUSY))
        toasts.pop_back();
    if (toasts.size() == MOST_TOASTS) toasts.erase(toasts.begin());
    const double reading = MIN(0.05 * static_cast<double>(strlen(notice->text)), 7);
    const double lingering = notice->button ? 8 : tone == TONE_GOOD ? 1 : 2;
    const Strings &words = notice->command;
    toasts.push_back({notice->text,
                      tone,
                      clock_seconds() + reading + lingering,
                      notice->button ? notice->button : "",
                      {words.items, words.items + words.count},
                      false});
}

int panel_side(const Panel *panel) {
    return static_cast<int>(panel->side);
}

const char *panel_plotted(const Panel *panel) {
    return panel->plots ? panel->plotted.c_str() : nullptr;
}

const char *panel_pointed_at(const Panel *panel) {
    return panel->pointed_at.empty() ? nullptr : panel->pointed_at.c_str();
}
