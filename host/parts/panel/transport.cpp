// The bar along the bottom: pause, step, reset, undo, the rewind timeline, speed and recording.
// Above it is a card for the sound and the keys.
#include "parts/panel/internal.h"

#include <cmath>

#ifdef MOTES_WITH_RECORDING
static const bool CAN_RECORD = true;
#else
static const bool CAN_RECORD = false;
#endif

static void show_timeline(Panel &panel, float width) {
    const View &view = *panel.view;
    const RewindPoint *first = view.rewind_points, *end = first + view.rewind_point_count;
    const uint64_t from = first < end ? MIN(first->step, view.step) : view.step,
                   to = first < end ? MAX(end[-1].step, view.step) : view.step;
    const bool released = ImGui::InvisibleButton("timeline", {MAX(width, 1), px(ROW)});
    const Box box = last_box();
    const float left = box.min.x + px(6), length = box.width() - px(12), y = box.centre().y;
    const auto place = [&](uint64_t step) {
        const float fraction =
            to > from ? static_cast<float>(step - from) / static_cast<float>(to - from) : 1;
        return std::round(left + length * fraction);
    };

    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled({left, y - px(1)}, {left + length, y + px(1)}, colour::HOVER);
    list->AddRectFilled({left, y - px(1)}, {place(view.step), y + px(1)}, colour::FAINT);
    const RewindPoint *nearest = nullptr;
    const float mouse = ImGui::GetMousePos().x;
    for (const RewindPoint *copy = first; copy < end; copy++) {
        const float x = place(copy->step), reach = px(copy->before_edit ? 6 : 3);
        list->AddRectFilled({x, y - reach}, {x + px(copy->before_edit ? 2 : 1), y + reach},
                            copy->before_edit ? colour::WARM : colour::FAINT);
        if (copy->step <= view.step &&
            (!nearest || std::fabs(x - mouse) <= std::fabs(place(nearest->step) - mouse)))
            nearest = copy;
    }
    list->AddCircleFilled({place(view.step), y}, px(5), colour::ACCENT);

    if (!nearest) return tooltip("There is nothing to rewind to");
    if (ImGui::IsItemHovered() || ImGui::IsItemActive())
        list->AddCircle({place(nearest->step), y}, px(6), colour::TEXT, 0, px(1));
    const VersionRow *version =
        nearest->before_edit ? version_until(panel, nearest->step) : nullptr;
    std::string help = "Rewind to step " + grouped(nearest->step);
    if (version)
        help += format(", where version %u ended\n%s\nWith Shift, its code comes back too; with "
                       "Ctrl, only its code",
                       version->number, version->summary);
    else if (nearest->before_edit)
        help += ", before a reload";
    tooltip(help);
    const ImGuiIO &io = ImGui::GetIO();
    if (released && version)
        bring_back(panel, *version, io.KeyShift || io.KeyCtrl, !io.KeyCtrl);
    else if (released)
        queue_command(panel.queue, "rewind", std::to_string(view.step - nearest->step).c_str());
}

static void show_undo(Panel &panel) {
    if (!panel.view->can_undo)
        disabled_icon(Icon::UNDO, "Nothing to undo");
    else if (icon_button(Icon::UNDO, "Undo the last reset, switch or load (Ctrl+Z)"))
        queue_command(panel.queue, "undo");
    ImGui::SameLine();
    if (!panel.view->can_redo)
        disabled_icon(Icon::REDO, "Nothing to redo");
    else if (icon_button(Icon::REDO, "Redo (Ctrl+Shift+Z)"))
        queue_command(panel.queue, "redo");
    ImGui::SameLine();
}

static void show_buttons(Panel &panel) {
    const bool paused = panel.view->paused;
    if (icon_button(paused ? Icon::PLAY : Icon::PAUSE, paused ? "Resume" : "Pause", colour::TEXT))
        action_toggle_pause(panel.view, panel.queue);
    ImGui::SameLine();
    if (icon_button(Icon::STEP, "Take one step")) action_step(panel.queue);
    ImGui::SameLine();
    if (icon_button(Icon::RESET, "Start again")) queue_command(panel.queue, "reset");
    ImGui::SameLine();
}

void show_transport(Panel &panel) {
    const View &view = *panel.view;
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float margin = px(MARGIN), spare = display.x - panel.side - 2 * margin;
    if (spare < px(220)) return;
    const bool wide = spare >= px(500);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(7)});
    begin_card("transport", {panel.side + margin + 0.5F * spare, display.y - margin}, {0.5F, 1},
               MIN(spare, px(640)), px(40));
    ImGui::PopStyleVar();
    panel.bar_top = display.y - margin - px(ROW + 14);
    show_buttons(panel);
    show_undo(panel);
    show_timeline(panel, room() - px(wide ? 236 : 26));
    ImGui::SameLine();
    if (wide) {
        put(space(px(72), px(ROW)), format(view.time < 1000 ? "%.2f s" : "%.0f s", view.time),
            colour::SOFT, CENTRE);
        tooltip("Step " + grouped(view.step));
        ImGui::SameLine();
        put(space(px(36), px(ROW)), "speed", colour::FAINT, RIGHT, Face::SMALL);
        ImGui::SameLine();
        array_each (setting, &view.settings->named.list)
            if (string_is(setting->name, SETTING(simulation.speed)))
                show_parameter(panel, *setting, px(90));
        ImGui::SameLine();
    }
    if (CAN_RECORD && icon_button(view.makes_video ? Icon::STOP : Icon::RECORD,
                                  view.makes_video ? "Stop recording" : "Record a video",
                                  view.makes_video ? colour::BAD : colour::SOFT))
        action_toggle_video(&view, panel.queue);
    ImGui::End();
}

void show_score(Panel &panel) {
    const View &view = *panel.view;
    const bool keys = has_key_times(view), sound = has_spectrum(view);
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
