// The panel's part in a performance: buttons for keys, the menu of bindings, and a card with the
// spectrum and the keys in time.
#include "parts/panel/parts.h"

#include <cmath>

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
    return std::floor(1e4 * timeline_clock(&view.settings->timeline, view.time) + 1e-4) / 1e4;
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

bool has_keys(const Panel &panel, const Param &param) {
    array_each (track, &panel.view->settings->score.tracks)
        if (string_starts(track->name, param.name) && strchr("[", track->name[strlen(param.name)]))
            return true;
    return false;
}

void show_key_button(Panel &panel, const Param &param) {
    const Score *score = &panel.view->settings->score;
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

void show_camera_key_button(Panel &panel) {
    if (!button(format("Key the camera at %.2f s", key_time(*panel.view)), room())) return;
    array_each (setting, &panel.view->settings->named.list)
        for (const char *name : camera_settings)
            if (string_is(setting->name, name)) add_key(panel, *setting);
}

void show_binding_menu(Panel &panel, const Param &param) {
    static const char *const choices[][2] = {
        {"The next knob that moves", "learn"}, {"Bass", "band:30:150"}, {"Middle", "band:150:2500"},
        {"Treble", "band:2500:16000"},         {"Level", "level"},      {"Beat", "beat"}};
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup("binding");
    if (!ImGui::IsPopupOpen("binding")) return;
    ImGui::SetNextWindowSize({px(280), 0});
    if (!begin_popup("binding")) return;
    const Binding *binding = bindings_find(&panel.view->settings->score.bindings, param.name);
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

// From 30 Hz to 16 kHz in equal intervals, and over 60 decibels.
static void show_spectrum(const View &view, float width) {
    const int bars = 36;
    const Box box = space(width, px(ROW));
    const auto hertz = [](float part) { return 30 * std::pow(16000.0 / 30, part); };
    const float each = (width - px(12)) / bars;
    ImDrawList *list = ImGui::GetWindowDrawList();
    for (int i = 0; i < bars; i++) {
        const auto bar = static_cast<float>(i);
        const double amplitude =
            hearing_band(view.hearing, hertz(bar / bars), hertz((bar + 1) / bars));
        const auto height =
            static_cast<float>(CLAMP(1 + std::log10(amplitude + 1e-9) / 3, 0.05, 1));
        list->AddRectFilled(
            {std::round(box.min.x + each * bar), box.max.y - std::round(px(ROW) * height)},
            {std::round(box.min.x + each * (bar + 1)) - px(1), box.max.y}, colour::VIOLET);
    }
    const float beat = view.hearing ? view.hearing->beat : 0;
    list->AddCircleFilled({box.max.x - px(4), box.centre().y}, px(1.5F) + px(3) * beat,
                          colour::WARM);
    const float under_mouse = CLAMP((ImGui::GetMousePos().x - box.min.x) / (each * bars), 0, 1);
    tooltip(format("%s\n%.0f Hz", view.settings->score.audio, hertz(under_mouse)));
}

// Names the keys at one time, and removes them at a right click.
static void offer_keys(Panel &panel, double time) {
    std::string names;
    array_each (track, &panel.view->settings->score.tracks) {
        const char *value = tracks_get(&panel.view->settings->score.tracks, track->name, time);
        if (value) names += format("%s = %.60s\n", track->name, value);
        if (value && ImGui::IsItemClicked(ImGuiMouseButton_Right))
            queue_command(panel.queue, "unset", key_name(track->name, time).c_str());
    }
    tooltip(format("%sAt %g s. A right click removes it.", names.c_str(), time));
}

static void show_key_times(Panel &panel, float width) {
    const View &view = *panel.view;
    const TimelineSettings &timeline = view.settings->timeline;
    const double now = timeline_clock(&timeline, view.time);
    double end = MAX(MAX(timeline.loop, now), 1e-9);
    array_each (track, &view.settings->score.tracks)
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
    array_each (track, &view.settings->score.tracks) {
        float drawn = -1;
        array_each (key, &track->keys) {
            const float x = place(key->time);
            if (x != drawn) draw_diamond({drawn = x, y}, px(4.5F), colour::ACCENT, true);
            if (std::fabs(x - mouse) < (nearest ? std::fabs(place(nearest->time) - mouse) : px(7)))
                nearest = key;
        }
    }
    list->AddRectFilled({place(now), y - px(9)}, {place(now) + px(1), y + px(9)}, colour::TEXT);
    if (nearest && ImGui::IsItemHovered()) offer_keys(panel, nearest->time);
}

void show_score(Panel &panel) {
    const View &view = *panel.view;
    const bool keys = view.settings->score.tracks.count, sound = view.settings->score.audio;
    const float margin = px(MARGIN), spare = ImGui::GetIO().DisplaySize.x - panel.side - 2 * margin;
    if (!(keys || sound) || spare < px(220)) return;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(7)});
    begin_card("score", {panel.side + margin + 0.5F * spare, panel.bar_top - px(4)}, {0.5F, 1},
               MIN(spare, px(640)), px(40));
    ImGui::PopStyleVar();
    panel.bar_top -= px(ROW + 18);
    if (sound) show_spectrum(view, keys ? std::round(room() / 3) : room());
    if (sound && keys) ImGui::SameLine();
    if (keys) show_key_times(panel, room());
    ImGui::End();
}
