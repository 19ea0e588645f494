// What shows even when the controls are hidden: errors, toasts and the list of keys.
#include "parts/panel/internal.h"

#include <algorithm>
#include <cmath>

static const double FADE = 0.25; // Seconds.
static const size_t MOST_PROBLEMS = 3;

// The middle and the width of what the sidebar leaves, or of the window if that is too little.
static ImVec2 free_span(const Panel &panel) {
    const float width = ImGui::GetIO().DisplaySize.x,
                left = width - panel.side < px(280) ? 0 : panel.side;
    return {std::round(0.5F * (left + width)), width - left - 2 * px(MARGIN)};
}

static void show_source(const Problem &problem) {
    std::string line = problem.source;
    line.erase(0, line.find_first_not_of(" \t"));
    const std::string number = std::to_string(problem.line);
    ImFont *code = font(Face::CODE);
    const float size = imgui_font_size(code);
    const float indent = text_width(number, Face::CODE) + px(22), width = room() - indent - px(8);
    const float height = code->CalcTextSizeA(size, FLT_MAX, width, line.c_str()).y;
    const Box box = space(room(), height + px(12));
    const float top = box.min.y + px(6);
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(box.min, box.max, IM_COL32(0, 0, 0, 110), px(5));
    list->AddText(code, size, {box.min.x + px(10), top}, colour::FAINT, number.c_str());
    list->AddText(code, size, {box.min.x + indent, top}, colour::TEXT, line.c_str(), nullptr,
                  width);
}

void show_problems(Panel &panel) {
    const View &view = *panel.view;
    if (!view.problem_count) return;
    const ImVec2 span = free_span(panel);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(34, 18, 23, 238));
    ImGui::PushStyleColor(ImGuiCol_Border, colour::BAD & 0x70FFFFFF);
    begin_card("problems", {span.x, panel.bar_top - px(8)}, {0.5F, 1}, MIN(span.y, px(640)),
               panel.bar_top - px(8 + MARGIN), false);
    ImGui::PopStyleColor(2);
    for (size_t i = 0; i < MIN(view.problem_count, MOST_PROBLEMS); i++) {
        const Problem &problem = *view.problems[i];
        std::string place = path_name(problem.file);
        if (problem.line) place += format(":%d", problem.line);
        if (!place.empty()) put(space(room(), px(16)), place, colour::BAD, LEFT, Face::CODE);
        paragraph(problem.message, colour::TEXT);
        if (problem.source[0]) show_source(problem);
        space(0, px(2));
    }
    std::string state = view.fault_count && view.layer_count > 1 && !view.layers[0].has_stopped
                            ? "This stopped its layer"
                        : view.fault_count ? "This paused the run"
                        : view.name        ? "The last good version is running"
                                           : "It starts when you save a fix";
    if (view.problem_count > MOST_PROBLEMS)
        state =
            format("%zu more in the terminal   ·   ", view.problem_count - MOST_PROBLEMS) + state;
    put(space(room(), px(14)), state + "   ·   E opens the editor", colour::SOFT, LEFT,
        Face::SMALL);
    panel.bar_top -= ImGui::GetWindowHeight() + px(8);
    ImGui::End();
}

// `offer` is the room for its button.
static void show_toast(Panel &panel, Toast &toast, float offer) {
    const ImU32 tints[] = {colour::TEXT, colour::GOOD, colour::BAD, colour::SOFT};
    if (offer == 0) return paragraph(toast.text, tints[toast.tone]);
    const ImVec2 start = ImGui::GetCursorPos();
    const float width = room();
    ImGui::SetCursorPosY(start.y + px(3));
    paragraph(toast.text, tints[toast.tone], Face::BODY, width - offer);
    ImGui::SetCursorPos({start.x + width - offer + px(12), start.y});
    if (!button(toast.button, offer - px(12))) return;
    Strings words = {};
    for (const std::string &word : toast.command) strings_add(&words, word.c_str());
    queue_strings(panel.queue, words);
    toast.until = 0;
}

double show_toasts(Panel &panel) {
    const double now = clock_seconds();
    std::vector<Toast> &toasts = panel.toasts;
    // Beside an error, good news of an earlier save would pass for news of this one.
    const auto is_over = [&](const Toast &toast) {
        const bool yields = toast.tone == TONE_GOOD || toast.tone == TONE_BUSY;
        return toast.until <= now || (yields && panel.view->problem_count);
    };
    toasts.erase(std::remove_if(toasts.begin(), toasts.end(), is_over), toasts.end());
    const ImVec2 span = free_span(panel);
    float bottom = panel.bar_top - px(8);
    double next = INFINITY;
    for (size_t i = 0; i < toasts.size(); i++) {
        Toast &toast = toasts[i];
        toast.has_shown = true;
        next = MIN(next, toast.until - FADE);
        ImGui::PushStyleVar(ImGuiStyleVar_Alpha,
                            static_cast<float>(MIN((toast.until - now) / FADE, 1)));
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(14), px(8)});
        const float offer = toast.button.empty() ? 0 : text_width(toast.button) + px(32);
        begin_card(format("toast %zu", i).c_str(), {span.x, bottom}, {0.5F, 1},
                   MIN(text_width(toast.text) + offer + px(30), MIN(span.y, px(640))), px(160),
                   offer > 0);
        show_toast(panel, toast, offer);
        bottom -= ImGui::GetWindowHeight() + px(6);
        ImGui::End();
        ImGui::PopStyleVar(2);
    }
    return next;
}

static void show_key(const Pair &row, float width) {
    const float keys = px(124);
    const Box box = space(keys, px(18));
    const float cap = MIN(text_width(row.name, Face::SMALL) + px(14), keys - px(4));
    const Box key = {box.min, {box.min.x + cap, box.max.y}};
    if (*row.name) well(key, true);
    put(key, row.name, colour::TEXT, CENTRE, Face::SMALL);
    ImGui::SameLine(0, 0);
    put(space(width - keys, px(18)), row.value, colour::SOFT);
}

void show_keys(Panel &panel) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float spare = display.x - 2 * px(MARGIN);
    const bool columns = spare >= px(780);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, colour::POPUP);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(22), px(18)});
    begin_card("keys", {0.5F * display.x, 0.5F * display.y}, {0.5F, 0.5F},
               MIN(spare, px(columns ? 840 : 440)), display.y - 2 * px(MARGIN));
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    if (ImGui::IsWindowAppearing()) ImGui::SetWindowFocus();
    put(space(room(), px(24)), "Keys", colour::TEXT, LEFT, Face::TITLE);
    Pairs rows = keys_list(panel.view);
    bool turned = !columns;
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {px(12), 0});
    if (ImGui::BeginTable("columns", columns ? 2 : 1, ImGuiTableFlags_SizingStretchSame)) {
        ImGui::TableNextColumn();
        for (size_t i = 0; i < rows.count; i++) {
            const Pair &row = rows.items[i];
            if (!*row.value && !turned && 2 * i + 4 >= rows.count)
                turned = ImGui::TableNextColumn();
            if (*row.value)
                show_key(row, room());
            else
                heading(row.name);
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
    pairs_free(&rows);
    ImGui::End();
}
