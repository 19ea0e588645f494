// The list of layers: which one the panel shows, and each one's opacity, mute and solo.
#include "parts/panel/internal.h"

#include <cmath>

static void set_in(Panel &panel, const LayerRow &row, const char *setting,
                   const std::string &value) {
    queue_command(panel.queue, "in", row.name, "set", setting, value.c_str());
}

static void show_switch(Panel &panel, const LayerRow &row, const char *letter, const char *setting,
                        bool is_on, const char *help) {
    ImGui::SameLine(0, px(2));
    if (ImGui::InvisibleButton(setting, {px(ROW - 2), px(ROW)}))
        set_in(panel, row, setting, is_on ? "false" : "true");
    if (is_on || ImGui::IsItemHovered()) well(last_box(), true);
    put(last_box(), letter, is_on ? colour::WARM : colour::FAINT, CENTRE, Face::SMALL);
    tooltip(help);
}

static void show_opacity(Panel &panel, const LayerRow &row, float width) {
    ImGui::SameLine(0, px(4));
    ImGui::InvisibleButton("opacity", {width, px(ROW)});
    const Box box = last_box();
    const float opacity = row.settings->layer.opacity, y = box.centre().y;
    const float left = box.min.x + px(4), length = box.width() - px(8),
                at = left + length * opacity;
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled({left, y - px(1)}, {left + length, y + px(1)}, colour::HOVER);
    list->AddRectFilled({left, y - px(1)}, {at, y + px(1)}, colour::FAINT);
    list->AddCircleFilled({at, y}, px(4), colour::SOFT);
    tooltip(format("Opacity %.2f", opacity));
    const float wanted =
        std::round(100 * CLAMP((ImGui::GetMousePos().x - left) / length, 0, 1)) / 100;
    if (ImGui::IsItemActive() && wanted != opacity)
        set_in(panel, row, SETTING(layer.opacity), format("%g", wanted));
}

static void show_layer(Panel &panel, const LayerRow &row, bool is_chosen, bool is_main) {
    const float slider = std::round(0.22F * room());
    if (ImGui::InvisibleButton("name", {room() - slider - px(3 * ROW + 6), px(ROW)}))
        string_replace(&panel.queue->chooses, row.name);
    const Box box = last_box();
    if (is_chosen || ImGui::IsItemHovered()) well(box, is_chosen);
    put({{box.min.x + px(8), box.min.y}, box.max}, is_main ? row.behaviour : row.name,
        row.has_stopped ? colour::BAD
        : is_chosen     ? colour::ACCENT
                        : colour::TEXT);
    tooltip(format("The layer %s runs %s%s", row.name, row.behaviour,
                   row.has_stopped ? ", and has stopped" : ""));
    show_opacity(panel, row, slider);
    show_switch(panel, row, "M", SETTING(layer.mute), row.settings->layer.mute, "Mute: hide it");
    show_switch(panel, row, "S", SETTING(layer.solo), row.settings->layer.solo,
                "Solo: hide the others");
    if (is_main) return;
    ImGui::SameLine(0, px(2));
    if (icon_button(Icon::CLOSE, "Close this layer", colour::FAINT))
        queue_command(panel.queue, "layer", row.name, "off");
}

void show_layers(Panel &panel) {
    const View &view = *panel.view;
    if (view.layer_count < 2) return;
    for (size_t i = 0; i < view.layer_count; i++) {
        ImGui::PushID(static_cast<int>(i));
        show_layer(panel, view.layers[i], i == view.chosen, i == 0);
        ImGui::PopID();
    }
    space(0, px(4));
}

void add_layer(Panel &panel, const Choice &choice) {
    std::string stem;
    for (const char c : take(path_stem(choice.path.c_str())).substr(0, 20))
        if (SDL_isalpha(c) || (!stem.empty() && (is_word_letter(c) || c == '-')))
            stem += static_cast<char>(SDL_tolower(c));
    if (stem.empty()) stem = "layer";
    std::string name = stem;
    for (size_t i = 0, number = 2; i < panel.view->layer_count; i++) {
        if (name != panel.view->layers[i].name) continue;
        name = stem + std::to_string(number++);
        i = 0;
    }
    queue_command(panel.queue, "layer", name.c_str(), choice.path.c_str());
    string_replace(&panel.queue->chooses, name.c_str());
}
