// Text, cards, buttons and lists, drawn in the panel's own manner.
#include "parts/panel/internal.h"

#include <cmath>

std::string take(char *string) {
    std::string copy = string ? string : "";
    free(string);
    return copy;
}

std::vector<std::string> take(Strings strings) {
    std::vector<std::string> copy(strings.items, strings.items + strings.count);
    strings_free(&strings);
    return copy;
}

std::string format(const char *pattern, ...) { // NOLINT(cert-dcl50-cpp): the compiler checks it.
    va_list arguments;
    va_start(arguments, pattern);
    char *text = string_vformat(pattern, arguments);
    va_end(arguments);
    return take(text);
}

std::string grouped(uint64_t number) {
    std::string digits = std::to_string(number);
    for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    return digits;
}

float text_width(const std::string &text, Face face) {
    ImFont *letters = font(face);
    return std::ceil(letters->CalcTextSizeA(imgui_font_size(letters), FLT_MAX, 0, text.c_str()).x);
}

void put(Box box, const std::string &text, ImU32 tint, float align, Face face) {
    ImFont *letters = font(face);
    const float size = imgui_font_size(letters);
    std::string line = text.substr(0, text.find('\n'));
    if (text_width(line, face) > box.width() + 1) {
        // The font that ImGui falls back on has no ellipsis.
        const char *end = line.c_str(), *dots = imgui_font_has(letters, 0x2026) ? "…" : "..";
        letters->CalcTextSizeA(size, box.width() - text_width(dots, face), 0, end, nullptr, &end);
        line = std::string(line.c_str(), end) + dots;
    }
    const ImVec2 at = {std::round(box.min.x + align * (box.width() - text_width(line, face))),
                       std::round(box.centre().y - 0.5F * size)};
    ImGui::GetWindowDrawList()->AddText(letters, size, at, tint, line.c_str());
}

void paragraph(const std::string &text, ImU32 tint, Face face, float width) {
    imgui_push_font(font(face));
    ImGui::PushStyleColor(ImGuiCol_Text, tint);
    ImGui::PushTextWrapPos(width > 0 ? ImGui::GetCursorPosX() + width : 0);
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void heading(const std::string &text, float gap) {
    std::string capitals = text;
    for (char &c : capitals) c = static_cast<char>(SDL_toupper(c));
    Box box = space(room(), px(ROW));
    box.min.y += px(6);
    box.max.x -= gap;
    put(box, capitals, colour::FAINT, LEFT, Face::SMALL);
    const ImVec2 from = {box.min.x + text_width(capitals, Face::SMALL) + px(8), box.centre().y};
    if (from.x < box.max.x)
        ImGui::GetWindowDrawList()->AddRectFilled(from, {box.max.x, from.y + 1}, colour::EDGE);
}

void tooltip(const std::string &text) {
    if (text.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyMouseDown()) return;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(7)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
    ImGui::SetNextWindowSize({MIN(text_width(text), px(300)) + px(22), 0});
    ImGui::BeginTooltip();
    paragraph(text, colour::TEXT);
    ImGui::EndTooltip();
    ImGui::PopStyleVar(2);
}

void begin_card(const char *id, ImVec2 at, ImVec2 pivot, float width, float most_height,
                bool takes_mouse) {
    ImGui::SetNextWindowPos(at, ImGuiCond_Always, pivot);
    ImGui::SetNextWindowSizeConstraints({MAX(width, 1), 1}, {MAX(width, 1), MAX(most_height, 1)});
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                     ImGuiWindowFlags_AlwaysAutoResize |
                     (takes_mouse ? ImGuiWindowFlags_NoFocusOnAppearing
                                  : ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar |
                                        ImGuiWindowFlags_NoFocusOnAppearing));
}

float room() {
    return MAX(ImGui::GetContentRegionAvail().x, 1);
}

Box last_box() {
    return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

Box space(float width, float height) {
    ImGui::Dummy({width, height});
    return last_box();
}

void well(Box box, bool lit) {
    ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, lit ? colour::HOVER : colour::WELL,
                                              px(5));
}

bool button(const std::string &text, float width) {
    const bool clicked = ImGui::InvisibleButton(text.c_str(), {MAX(width, 1), px(ROW)});
    well(last_box(), ImGui::IsItemHovered());
    put(last_box(), text, colour::TEXT, CENTRE);
    return clicked;
}

bool icon_button(Icon icon, const std::string &help, ImU32 tint) {
    ImGui::PushID(static_cast<int>(icon));
    const bool clicked = ImGui::InvisibleButton("icon", {px(ROW), px(ROW)});
    ImGui::PopID();
    if (ImGui::IsItemHovered()) well(last_box(), true);
    draw_icon(icon, last_box().centre(), tint);
    tooltip(help);
    return clicked;
}

void disabled_icon(Icon icon, const std::string &help) {
    draw_icon(icon, space(px(ROW), px(ROW)).centre(), colour::DISABLED);
    tooltip(help);
}

bool list_item(int index, const std::string &text, const std::string &note, bool current) {
    ImGui::PushID(index);
    const bool clicked = ImGui::InvisibleButton("item", {room(), px(ROW)});
    ImGui::PopID();
    Box box = last_box();
    if (ImGui::IsItemHovered()) well(box, true);
    box = {{box.min.x + px(8), box.min.y}, {box.max.x - px(8), box.max.y}};
    put(box, note, colour::FAINT, RIGHT, Face::SMALL);
    box.max.x -= text_width(note, Face::SMALL);
    put(box, text, current ? colour::ACCENT : colour::TEXT);
    if (clicked) ImGui::CloseCurrentPopup();
    return clicked;
}

bool begin_popup(const char *id, ImGuiWindowFlags flags) {
    if (!ImGui::BeginPopup(id, flags)) return false;
    if (ImGui::IsKeyDown(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    return true;
}

bool begin_dropdown(const char *id, const std::string &text, float width) {
    if (ImGui::InvisibleButton(id, {MAX(width, 1), px(ROW)})) ImGui::OpenPopup(id);
    const Box box = last_box();
    const bool hovered = ImGui::IsItemHovered();
    well(box, hovered);
    put({{box.min.x + px(8), box.min.y}, {box.max.x - px(ROW), box.max.y}}, text, colour::TEXT);
    draw_icon(Icon::DOWN, {box.max.x - px(ROW / 2), box.centre().y},
              hovered ? colour::TEXT : colour::FAINT);
    if (!ImGui::IsPopupOpen(id)) return false;
    const float top = box.max.y + px(4);
    ImGui::SetNextWindowPos({box.min.x, top});
    ImGui::SetNextWindowSizeConstraints(
        {width, 1}, {width, MAX(ImGui::GetIO().DisplaySize.y - top - px(4), px(40))});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(6), px(6)});
    const bool open = begin_popup(id, ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    return open;
}

// Each segment has the width of its name, and an equal share of what is left.
int segments(const char *const *names, int current, float width) {
    int count = 0, under = -1;
    float needed = 0;
    while (names[count]) needed += text_width(names[count++]);
    const bool clicked = ImGui::InvisibleButton("segments", {MAX(width, 1), px(ROW)});
    const Box box = last_box();
    const float padding = (box.width() - needed) / static_cast<float>(MAX(count, 1));
    const float mouse = ImGui::GetMousePos().x;
    well(box, false);
    float left = box.min.x;
    for (int i = 0; i < count; i++) {
        const float right = left + text_width(names[i]) + padding;
        const Box segment = {{std::round(left), box.min.y}, {std::round(right), box.max.y}};
        if (ImGui::IsItemHovered() && mouse >= left && mouse < right) under = i;
        if (i == current) well(segment, true);
        put(segment, names[i], i == current || i == under ? colour::TEXT : colour::FAINT, CENTRE);
        left = right;
    }
    return clicked ? under : -1;
}
