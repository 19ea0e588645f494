// The View tab: the settings in groups, less those that the present look does not use.
#include "parts/panel/internal.h"

namespace {
struct Place {
    const char *setting, *group;
    const char *looks; // Each between spaces. Null for all.
};

// A setting of `render` that is not here goes under the first heading.
const char *const GROUPS[] = {"Look", "Picture", "Lens and motion", "Saved pictures"};
const Place PLACES[] = {
    {"render.occlusion", GROUPS[0], " solid surface "},
    {"render.shadow", GROUPS[0], " solid surface "},
    {"render.sun", GROUPS[0], " solid surface "},
    {"render.smoothing", GROUPS[0], " surface "},
    {"render.clarity", GROUPS[0], " surface "},
    {"render.renderer", GROUPS[3], " glow "},
    {"render.bloom", GROUPS[1], nullptr},
    {"render.tone", GROUPS[1], nullptr},
    {"render.background", GROUPS[1], nullptr},
    {"render.markers", GROUPS[1], nullptr},
    {"render.trails", GROUPS[2], nullptr},
    {"render.shutter", GROUPS[2], nullptr},
    {"render.aperture", GROUPS[2], nullptr},
    {"render.focus", GROUPS[2], nullptr},
    {"render.alpha", GROUPS[3], nullptr},
    {"render.size", GROUPS[3], nullptr},
};
} // namespace

static Place place_of(const Param &setting) {
    for (const Place &place : PLACES)
        if (string_is(place.setting, setting.name)) return place;
    return {setting.name, GROUPS[0], nullptr};
}

static void show_group(Panel &panel, const char *group) {
    const Settings &settings = *panel.view->settings;
    const std::string look = format(" %s ", look_choices()[settings.render.look]);
    array_each (setting, &settings.named.list) {
        const Place place = place_of(*setting);
        if (!string_starts(setting->name, "render.") || !string_is(place.group, group)) continue;
        if (place.looks && !strstr(place.looks, look.c_str())) continue;
        if (string_is(setting->name, SETTING(render.look)))
            show_parameter(panel, *setting, room());
        else
            show_row(panel, &settings.named, *setting);
    }
}

// The rest is folded away until it is asked for.
static bool unfolds(const char *title) {
    bool *is_open = ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(title));
    const ImVec2 at = ImGui::GetCursorPos();
    if (ImGui::InvisibleButton(title, {room(), px(ROW)})) *is_open = !*is_open;
    const bool is_unfolded = *is_open;
    const Box box = last_box();
    const ImU32 tint = ImGui::IsItemHovered() ? colour::TEXT : colour::FAINT;
    draw_icon(is_unfolded ? Icon::DOWN : Icon::RIGHT, {box.max.x - px(6), box.centre().y + px(3)},
              tint);
    ImGui::SetCursorPos(at);
    heading(title, px(18));
    return is_unfolded;
}

void show_view_tab(Panel &panel) {
    show_group(panel, GROUPS[0]);
    if (panel.view->layer_count > 1) {
        heading("Layer");
        show_settings(panel, SETTING(layer.position));
        show_settings(panel, SETTING(layer.scale));
    }
    heading(GROUPS[1]);
    show_group(panel, GROUPS[1]);
    if (unfolds(GROUPS[2])) show_group(panel, GROUPS[2]);
    if (unfolds("Camera and timeline")) {
        show_settings(panel, "camera.");
        show_timeline_settings(panel);
    }
    if (!unfolds("Output")) return;
    show_group(panel, GROUPS[3]);
    show_settings(panel, SETTING(window.fullscreen));
    show_settings(panel, SETTING(window.vsync));
}
