// The card on the left: the behaviour, its presets, and the tabs of controls.
#include "parts/panel/internal.h"

#include <algorithm>

static const float WIDTH = 320, NARROW_WIDTH = 264; // The second is for a small window.

static void show_title(Panel &panel) {
    const std::string name = panel.view->name ? panel.view->name : "motes";
    if (ImGui::InvisibleButton("title", {room() - px(ROW + 4), px(28)})) panel.picker.opens = true;
    const Box box = last_box();
    put({box.min, {box.max.x - px(ROW), box.max.y}}, name, colour::TEXT, LEFT, Face::TITLE);
    const float end = MIN(box.min.x + text_width(name, Face::TITLE) + px(ROW + 2), box.max.x);
    draw_icon(Icon::DOWN, {end - px(ROW / 2), box.centre().y + px(1)},
              ImGui::IsItemHovered() ? colour::TEXT : colour::FAINT);
    tooltip("Choose a behaviour (Ctrl+O)");
    if (!panel.view->name || panel.view->layer_count == VIEW_MAX_LAYERS) return;
    ImGui::SameLine(0, px(4));
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(3));
    if (icon_button(Icon::PLUS, "Add a layer")) panel.picker.opens = panel.picker.adds_layer = true;
}

std::string preset_label(const char *behaviour, const std::string &path) {
    std::string label = take(path_stem(path.c_str()));
    const std::string prefix = take(path_stem(behaviour)) + "-";
    if (label.size() > prefix.size() && string_starts(label.c_str(), prefix.c_str()))
        label.erase(0, prefix.size());
    std::replace(label.begin(), label.end(), '-', ' ');
    return label;
}

static void show_preset_saver(Panel &panel) {
    if (button("Save", room())) ImGui::OpenPopup("save");
    tooltip("Keep the parameters, camera and look as a preset");
    if (!ImGui::IsPopupOpen("save")) return;
    ImGui::SetNextWindowPos({last_box().max.x, last_box().max.y + px(4)}, ImGuiCond_Always, {1, 0});
    if (!begin_popup("save", ImGuiWindowFlags_NoMove)) return;
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(px(180));
    const bool entered =
        ImGui::InputTextWithHint("##name", "Name", panel.preset_name, sizeof panel.preset_name,
                                 ImGuiInputTextFlags_EnterReturnsTrue);
    const bool exists =
        path_is_file(take(actions_preset_path(panel.view, panel.preset_name)).c_str());
    ImGui::SameLine();
    const bool clicked = button(exists ? "Replace" : "Save", px(76));
    if (entered || clicked) action_save_preset(panel.view, panel.preset_name, panel.queue);
    if (entered || clicked) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

// Keeps the particles and blends in, unless Shift asks for a fresh start.
static void take_preset(Panel &panel, const std::string &path) {
    const bool keep = !ImGui::GetIO().KeyShift;
    if (keep) prepare_blend(panel);
    queue_command(panel.queue, "use", path.c_str(), "preset", keep ? "keep" : nullptr);
}

static void show_presets(Panel &panel) {
    const View &view = *panel.view;
    const bool from_scene = view.scene && path_has_extension(view.scene, ".ini");
    if (begin_dropdown("presets", from_scene ? preset_label(view.path, view.scene) : "Presets",
                       room() - px(64))) {
        if (ImGui::IsWindowAppearing()) panel.choices = take(presets_list(view.path, view.shader));
        int index = 0;
        for (const std::string &path : panel.choices)
            if (list_item(index++, preset_label(view.path, path), "",
                          string_is(path.c_str(), view.scene)))
                take_preset(panel, path);
        put(space(room(), px(ROW)), index ? "With Shift, it starts afresh" : "None yet",
            colour::FAINT, CENTRE, Face::SMALL);
        ImGui::EndPopup();
    }
    ImGui::SameLine();
    show_preset_saver(panel);
}

static void show_tabs(Panel &panel) {
    static const char *const tabs[] = {"Parameters", "View", "Run",
                                       HAS_VERSIONS ? "Versions" : nullptr, nullptr};
    space(0, px(2));
    const int chosen = segments(tabs, panel.tab, room());
    if (chosen >= 0) panel.tab = chosen;
    space(0, px(2));
    if (panel.tab == 0) {
        show_parameters(panel);
    } else if (panel.tab == 1) {
        show_view_tab(panel);
    } else if (panel.tab == 2) {
        show_settings(panel, "simulation.");
        show_plot(panel);
    } else {
        show_versions(panel);
    }
}

void show_sidebar(Panel &panel) {
    const View &view = *panel.view;
    const float margin = px(MARGIN),
                width = px(ImGui::GetIO().DisplaySize.x < px(720) ? NARROW_WIDTH : WIDTH);
    begin_card("sidebar", {margin, margin}, {0, 0}, width,
               ImGui::GetIO().DisplaySize.y - 2 * margin);
    panel.side = margin + width;
    show_title(panel);
    if (view.name) {
        const std::string about = view.description ? view.description : path_name(view.path);
        paragraph(about, colour::SOFT, Face::SMALL);
        space(0, px(4));
        show_layers(panel);
        show_presets(panel);
        show_tabs(panel);
    } else {
        paragraph("Nothing runs until the error is mended, or another behaviour is chosen.",
                  colour::SOFT, Face::SMALL);
    }
    space(0, px(2));
    put(space(room(), px(16)), "F1 keys   ·   E edit shader   ·   H hide", colour::FAINT, CENTRE,
        Face::SMALL);
    ImGui::End();
}
