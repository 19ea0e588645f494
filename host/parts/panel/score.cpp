// The panel's controls for a performance: buttons for keys, the menu of bindings, and the keys in
// time.
#include "parts/panel/internal.h"

#include <cmath>

extern "C" {
#include "parts/score/score.h"
}

static const char *const camera_settings[] = {"camera.position", "camera.target", "camera.fov"};

static void draw_diamond(ImVec2 at, float reach, ImU32 tint, bool filled) {
    const ImVec2 corners[] = {
        {at.x, at.y - reach}, {at.x + reach, at.y}, {at.x, at.y + reach}, {at.x - reach, at.y}};
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (filled)
        list->AddConvexPolyFilled(corners, 4, tint);
    else
        list->AddPolyline(corners, 4, tint, ImDrawFlags_Closed, px(1));
}

// Rounded down, so that what changes at its key has done so by now.
static double key_time(const View &view) {
    const TimelineSettings timeline = score_timeline(view.settings);
    return std::floor(1e4 * timeline_clock(&timeline, view.time) + 1e-4) / 1e4;
}

static std::string key_name(const char *name, double time) {
    return format("%s@%s", name, number_double(time).text);
}

static void add_key(Panel &panel, const Param &param) {
    Text value = {};
    slice_format(slice_whole(const_cast<Param *>(&param)), param.values, &value);
    queue_command(panel.queue, "set", key_name(param.name, key_time(*panel.view)).c_str(),
                  take(value.data).c_str());
}

static bool has_keys(const Panel &panel, const Param &param) {
    array_each (track, &score_of(panel.view->settings)->tracks)
        if (string_starts(track->name, param.name) && strchr("[", track->name[strlen(param.name)]))
            return true;
    return false;
}

bool has_key_button(const Panel &panel, const Param &param, bool hovered) {
    return score_can_move(&param) && (hovered || has_keys(panel, param));
}

void show_key_button(Panel &panel, const Param &param) {
    const Score *score = score_of(panel.view->settings);
    const double time = key_time(*panel.view);
    const bool overridden = pairs_get(&score->overridden, param.name);
    const bool on_key = !overridden && tracks_get(&score->tracks, param.name, time);
    const bool clicked = ImGui::InvisibleButton("key", {px(16), px(ROW)});
    draw_diamond(last_box().centre(), px(4.5F),
                 ImGui::IsItemHovered()                  ? colour::TEXT
                 : has_keys(panel, param) && !overridden ? colour::ACCENT
                                                         : colour::FAINT,
                 on_key);
    tooltip(format(on_key ? "Remove the key at %g s" : "Key this value at %g s", time));
    if (clicked && on_key) queue_command(panel.queue, "unset", key_name(param.name, time).c_str());
    if (clicked && !on_key) add_key(panel, param);
}

static void show_camera_key_button(Panel &panel) {
    if (!button(format("Key the camera at %.2f s", key_time(*panel.view)), room())) return;
    array_each (setting, &panel.view->settings->named.list)
        for (const char *name : camera_settings)
            if (string_is(setting->name, name)) add_key(panel, *setting);
}

void show_timeline_settings(Panel &panel) {
    show_camera_key_button(panel);
    heading("Timeline");
    show_settings(panel, "timeline.");
}

void prepare_blend(Panel &panel) {
    const View &view = *panel.view;
    if (!view.paused && !settings_is_given(view.settings, "timeline.fade"))
        queue_command(panel.queue, "set", "timeline.fade", "2");
    if (view.paused && score_timeline(view.settings).fade > 0)
        queue_notice(panel.queue, "the preset blends in when the run goes on");
}

std::string followed_source(const Panel &panel, const Param &param) {
    const Binding *binding = bindings_find(&score_of(panel.view->settings)->bindings, param.name);
    return binding ? take(binding_text(binding)) : "";
}

void show_binding_menu(Panel &panel, const Param &param) {
    static const char *const choices[][2] = {
        {"The next knob that moves", "learn"}, {"Bass", "band:30:150"}, {"Middle", "band:150:2500"},
        {"Treble", "band:2500:16000"},         {"Level", "level"},      {"Beat", "beat"}};
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup("binding");
    if (!ImGui::IsPopupOpen("binding")) return;
    ImGui::SetNextWindowSize({px(280), 0});
    if (!begin_popup("binding")) return;
    const Binding *binding = bindings_find(&score_of(panel.view->settings)->bindings, param.name);
    int index = 0;
    for (const auto &choice : choices) {
        if (index && !score_can_move(&param)) break;
        if (list_item(index++, choice[0], choice[1],
                      binding && string_is(binding->source, choice[1])))
            queue_command(panel.queue, "bind", param.name, choice[1],
                          binding ? binding->ends[0] : nullptr,
                          binding ? binding->ends[1] : nullptr);
    }
    if (binding && list_item(index, "Unbind", binding->source, false))
        queue_command(panel.queue, "unbind", param.name);
    ImGui::EndPopup();
}

// Names the keys at one time, and removes them at a right click.
static void offer_keys(Panel &panel, double time) {
    std::string names;
    array_each (track, &score_of(panel.view->settings)->tracks) {
        const char *value = tracks_get(&score_of(panel.view->settings)->tracks, track->name, time);
        if (value) names += format("%s = %.60s\n", track->name, value);
        if (value && ImGui::IsItemClicked(ImGuiMouseButton_Right))
            queue_command(panel.queue, "unset", key_name(track->name, time).c_str());
    }
    tooltip(format("%sAt %g s. A right click removes it.", names.c_str(), time));
}

bool has_key_times(const View &view) {
    return score_of(view.settings)->tracks.count != 0;
}

void show_key_times(Panel &panel, float width) {
    const View &view = *panel.view;
    const TimelineSettings timeline = score_timeline(view.settings);
    const double now = timeline_clock(&timeline, view.time);
    double end = MAX(MAX(timeline.loop, now), 1e-9);
    array_each (track, &score_of(view.settings)->tracks)
        end = MAX(end, track->keys.items[track->keys.count - 1].time);
    ImGui::InvisibleButton("keys", {MAX(width, 1), px(ROW)});
    const Box box = last_box();
    const float y = box.centre().y, mouse = ImGui::GetMousePos().x;
    const auto place = [&](double time) {
        return std::round(box.min.x + px(6) + (width - px(12)) * static_cast<float>(time / end));
    };
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled({place(0), y - px(1)}, {place(end), y + px(1)}, colour::HOVER);
    const Keyframe *nearest = nullptr;
    array_each (track, &score_of(view.settings)->tracks) {
        float drawn = -1;
        array_each (key, &track->keys) {
            const float x = place(key->time);
            if (x != drawn) draw_diamond({x, y}, px(4.5F), colour::ACCENT, true);
            drawn = x;
            if (std::fabs(x - mouse) < (nearest ? std::fabs(place(nearest->time) - mouse) : px(7)))
                nearest = key;
        }
    }
    list->AddRectFilled({place(now), y - px(9)}, {place(now) + px(1), y + px(9)}, colour::TEXT);
    if (nearest && ImGui::IsItemHovered()) offer_keys(panel, nearest->time);
}
