// Makes a control for any Param, whether it is a behaviour's or a setting.
#include "lib/srgb.h"
#include "parts/panel/internal.h"

#include <algorithm>
#include <cmath>

static const float LABEL = 122, THUMBNAIL = 52;

// The numbers that one row edits, and the name by which `set` knows them.
struct Item {
    const Param &param;
    std::string name;
    const double *values;
    // In an array of matrices the name stands for more than the row: these columns around it.
    uint32_t columns_before = 0, columns_after = 0;
};

// As `set` takes it.
static std::string exact(const Param &param, double value) {
    Text text = {};
    slice_format({const_cast<Param *>(&param), 0, 1}, &value, &text);
    return take(text.data);
}

static std::string brief(const Param &param, double value) {
    if (param.form == FORM_BYTES) return number_bytes(value).text;
    if (param.form == FORM_COUNT) return grouped(static_cast<uint64_t>(value));
    if (param.type.scalar != SCALAR_FLOAT) return exact(param, value);
    return format(std::fabs(value) >= 1000 && std::fabs(value) < 1e6 ? "%.0f" : "%.3g", value);
}

static void set(Panel &panel, const Item &item, const std::string &text) {
    queue_command(panel.queue, "set", item.name.c_str(), text.c_str());
}

static void set_component(Panel &panel, const Item &item, uint32_t which, const std::string &text) {
    std::string all;
    const size_t width = item.param.type.width, before = item.columns_before * width;
    const double *values = item.values - before;
    for (size_t c = 0; c < before + (1 + item.columns_after) * width; c++)
        all += (c ? ", " : "") + (c == before + which ? text : exact(item.param, values[c]));
    set(panel, item, all);
}

// Where the mouse has dragged a number to.
static std::string dragged(const Param &param, double value, Box box) {
    static double start;
    const ImGuiIO &io = ImGui::GetIO();
    if (ImGui::IsItemActivated()) start = value;
    if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3))) return "";
    const bool whole = param.type.scalar != SCALAR_FLOAT, fine = io.KeyShift;
    const double travel = io.MousePos.x - io.MouseClickedPos[0].x;
    double unit = param.has_range ? (param.high - param.low) / box.width()
                  : whole         ? 0.2 / px(1)
                                  : MAX(std::fabs(start), start == 0 ? 1 : 0) / px(100);
    if (fine) unit /= 10;
    double to = param.has_range && !fine ? param.low + unit * (io.MousePos.x - box.min.x)
                                         : start + unit * travel;
    // No more digits than a pixel is worth.
    const double grain = whole ? 1 : std::pow(10, std::floor(std::log10(std::fabs(unit))));
    to = std::round(to / grain) * grain + 0.0;
    if (param.has_range && !fine) to = CLAMP(to, param.low, param.high);
    if (param.most > param.least) to = CLAMP(to, param.least, param.most);
    if (param.type.scalar == SCALAR_UINT) to = MAX(to, 0);
    if (!std::isfinite(to) || (whole ? to : static_cast<float>(to)) == value) return "";
    return whole ? format("%.0f", to) : format("%.7g", to);
}

static std::string typed(Panel &panel, float width) {
    ImGui::SetNextItemWidth(width);
    if (panel.typing_starts) ImGui::SetKeyboardFocusHere();
    panel.typing_starts = false;
    ImGui::InputText("##typed", panel.typed, sizeof panel.typed, ImGuiInputTextFlags_AutoSelectAll);
    if (!ImGui::IsItemDeactivated()) return "";
    panel.typing_in = 0;
    return ImGui::IsItemDeactivatedAfterEdit() && !ImGui::IsKeyDown(ImGuiKey_Escape) ? panel.typed
                                                                                     : "";
}

static void draw_fill(const Param &param, double value, Box box) {
    const auto place = [&](double number) {
        const double fraction = CLAMP((number - param.low) / (param.high - param.low), 0, 1);
        return std::round(box.min.x + box.width() * static_cast<float>(fraction));
    };
    ImDrawList *list = ImGui::GetWindowDrawList();
    const float zero = place(0), end = place(value);
    if (value == 0) return;
    list->PushClipRect({MIN(zero, end - px(1)), box.min.y}, {MAX(zero, end + px(1)), box.max.y},
                       true);
    list->AddRectFilled(box.min, box.max, colour::FILL, px(5));
    list->PopClipRect();
}

static void start_typing(Panel &panel, ImGuiID id, const std::string &text) {
    panel.typing_in = id;
    panel.typing_starts = true;
    string_put(panel.typed, sizeof panel.typed, text.c_str());
}

// Drag it, or click it and type. Returns the new value as text, if there is one.
static std::string number_field(Panel &panel, const Param &param, double value, float width) {
    const ImGuiID id = ImGui::GetID("number");
    if (panel.typing_in == id) return typed(panel, width);
    // A count or a size allocates, which is too much to do for every pixel of a drag.
    const bool drags = param.has_range || param.form == FORM_PLAIN;
    const bool released = ImGui::InvisibleButton("number", {MAX(width, 1), px(ROW)});
    const Box box = last_box();
    well(box, ImGui::IsItemHovered() || ImGui::IsItemActive());
    if (param.has_range && param.high > param.low) draw_fill(param, value, box);
    const std::string text = brief(param, value);
    put(box, text, colour::TEXT, CENTRE,
        text_width(text) > width - px(4) ? Face::SMALL : Face::BODY);
    if (released && ImGui::GetIO().MouseDragMaxDistanceSqr[0] < px(3) * px(3))
        start_typing(panel, id, exact(param, value));
    return drags ? dragged(param, value, box) : "";
}

static void toggle(Panel &panel, const Item &item, float width) {
    const bool on = item.values[0] != 0;
    if (ImGui::InvisibleButton("toggle", {MAX(width, 1), px(ROW)}))
        set(panel, item, on ? "false" : "true");
    const ImVec2 at = {last_box().min.x, last_box().centre().y};
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled({at.x, at.y - px(8)}, {at.x + px(30), at.y + px(8)},
                        on ? colour::FILL : colour::HOVER, px(8));
    list->AddCircleFilled({at.x + px(on ? 22 : 8), at.y}, px(5), on ? colour::TEXT : colour::FAINT);
}

// Parameters are linear light, and the picker shows what that looks like.
static void colour_picker(Panel &panel, const Item &item, float width) {
    const uint32_t count = item.param.type.width;
    float shown[4] = {0, 0, 0, count == 4 ? static_cast<float>(item.values[3]) : 1};
    for (int c = 0; c < 3; c++)
        shown[c] = static_cast<float>(srgb_from_linear(MAX(item.values[c], 0)));
    if (ImGui::InvisibleButton("swatch", {MAX(width, 1), px(ROW)})) ImGui::OpenPopup("picker");
    const Box box = last_box();
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(box.min, box.max, ImColor(shown[0], shown[1], shown[2]), px(5));
    list->AddRect(box.min, box.max, colour::HOVER, px(5));
    if (!begin_popup("picker")) return;
    ImGui::SetNextItemWidth(px(210));
    if (ImGui::ColorPicker4(
            "##colour", shown,
            ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions |
                (count == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha))) {
        std::string text;
        for (uint32_t c = 0; c < count; c++)
            text += format("%s%.4g", c ? ", " : "", c < 3 ? srgb_to_linear(shown[c]) : shown[c]);
        set(panel, item, text);
    }
    ImGui::EndPopup();
}

static void numbers(Panel &panel, const Item &item, float width) {
    const uint32_t count = item.param.type.width;
    const float each = (width + px(2)) / static_cast<float>(count);
    for (uint32_t c = 0; c < count; c++) {
        if (c) ImGui::SameLine(0, px(2));
        ImGui::PushID(static_cast<int>(c));
        const float from = std::round(each * static_cast<float>(c)),
                    to = std::round(each * static_cast<float>(c + 1));
        const std::string text = number_field(panel, item.param, item.values[c], to - from - px(2));
        if (!text.empty()) set_component(panel, item, c, text);
        ImGui::PopID();
    }
}

static void count_field(Panel &panel, const Item &item, float width) {
    if (icon_button(Icon::MINUS, "Halve"))
        set(panel, item, format("%.0f", std::ceil(item.values[0] / 2)));
    ImGui::SameLine(0, 0);
    numbers(panel, item, width - 2 * px(ROW));
    ImGui::SameLine(0, 0);
    if (icon_button(Icon::PLUS, "Double")) set(panel, item, format("%.0f", 2 * item.values[0]));
}

static void thumbnail(Panel &panel, const Param &param) {
    if (ImGui::InvisibleButton("thumbnail", {px(THUMBNAIL), px(THUMBNAIL)}))
        panel.takes_drop = param.name;
    const Box box = last_box();
    well(box, ImGui::IsItemHovered());
    tooltip("Click here, and then drop a file on the window");
    if (panel.takes_drop == param.name)
        ImGui::GetWindowDrawList()->AddRect(box.min, box.max, colour::ACCENT, px(5));
    if (!param.texture || !*param.text || !param.texture->thumbnail) return;
    const Texture &texture = *param.texture;
    const float scale =
        0.5F * (box.width() - px(4)) / static_cast<float>(MAX(texture.width, texture.height));
    const ImVec2 at = box.centre(), half = {MAX(scale * static_cast<float>(texture.width), 1),
                                            MAX(scale * static_cast<float>(texture.height), 1)};
    ImGui::GetWindowDrawList()->AddImage(imgui_texture(texture.thumbnail),
                                         {at.x - half.x, at.y - half.y},
                                         {at.x + half.x, at.y + half.y}, {0, 1}, {1, 0});
}

// Shows `shown` in place of the parameter's text, until it is clicked to type another.
static void text_field(Panel &panel, const Item &item, const char *shown, float width) {
    const ImGuiID id = ImGui::GetID("text");
    if (panel.typing_in == id) {
        const std::string text = typed(panel, width);
        const bool is_emptied = !panel.typing_in && !*panel.typed && *item.param.text;
        if (!text.empty() || is_emptied) set(panel, item, text);
        return;
    }
    if (ImGui::InvisibleButton("text", {MAX(width, 1), px(ROW)}))
        start_typing(panel, id, item.param.text);
    const Box box = last_box();
    well(box, ImGui::IsItemHovered());
    put({{box.min.x + px(6), box.min.y}, box.max}, shown, colour::TEXT);
    tooltip(item.param.text);
}

static std::string file_note(const Param &param) {
    if (!*param.text || !param.texture) return "Drop a file";
    if (!param.texture->thumbnail) return "Mesh";
    return format("%u × %u", param.texture->width, param.texture->height);
}

// A thumbnail, beside the file's name and size. Click the name to type a path.
static void file_field(Panel &panel, const Item &item, float width) {
    const Param &param = item.param;
    thumbnail(panel, param);
    ImGui::SameLine(0, px(4));
    ImGui::BeginGroup();
    const float rest = MAX(width - px(THUMBNAIL + 4), 1);
    text_field(panel, item, *param.text ? path_name(param.text) : "none", rest);
    const Box below = space(rest, px(ROW));
    put({{below.min.x + px(6), below.min.y}, below.max}, file_note(param), colour::FAINT, LEFT,
        Face::SMALL);
    ImGui::EndGroup();
}

static void control(Panel &panel, const Item &item, float width) {
    const Param &param = item.param;
    if (param.form == FORM_FILE) {
        file_field(panel, item, width);
    } else if (param.form == FORM_TEXT) {
        text_field(panel, item, param.text, width);
    } else if (param.form == FORM_BUTTON) {
        if (button("Press", width)) queue_command(panel.queue, "key", param.name);
    } else if (param.form == FORM_CHOICE) {
        const int chosen = segments(param.choices, static_cast<int>(item.values[0]), width);
        if (chosen >= 0) set(panel, item, param.choices[chosen]);
    } else if (param.type.scalar == SCALAR_BOOL) {
        toggle(panel, item, width);
    } else if (param.form == FORM_COLOR && param.type.width >= 3) {
        colour_picker(panel, item, width);
    } else if (param.form == FORM_COUNT) {
        count_field(panel, item, width);
    } else {
        numbers(panel, item, width);
    }
}

static std::string label_of(const Param &param) {
    const char *dot = strchr(param.name, '.');
    std::string label = dot ? dot + 1 : param.name;
    std::replace(label.begin(), label.end(), '_', ' ');
    return label;
}

static std::string help_of(const Param &param) {
    return std::string(param.name) + (param.help && *param.help ? "\n" : "") +
           (param.help ? param.help : "");
}

// A row's label ends in a button for a key, and in a way back to the default from any other value.
static void label(Panel &panel, const Params *params, const Param &param, float width) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const bool hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                         ImGui::IsMouseHoveringRect(at, {at.x + room(), at.y + px(ROW)});
    const bool can_bind = !param_is_text(&param) && !string_starts(param.name, "window.");
    if (hovered && can_bind) panel.pointed_at = param.name;
    const bool chosen = params_in_rank(params, RANK_CHOSEN, &param);
    const bool offers_key = has_key_button(panel, param, hovered);
    const std::string followed = followed_source(panel, param);
    put(space(width - (chosen ? px(ROW) : 0) - (offers_key ? px(16) : 0), px(ROW)), label_of(param),
        !followed.empty() ? colour::VIOLET
        : chosen          ? colour::TEXT
                          : colour::SOFT);
    tooltip(help_of(param) + (followed.empty() ? "" : "\nFollows " + followed));
    if (can_bind) show_binding_menu(panel, param);
    ImGui::SameLine(0, 0);
    if (offers_key) show_key_button(panel, param);
    ImGui::SameLine(0, 0);
    if (chosen && icon_button(Icon::RESET, "Back to the default", colour::FAINT))
        queue_command(panel.queue, "unset", param.name);
    ImGui::SameLine(0, 0);
}

static void show_array(Panel &panel, const Param &param) {
    bool *open = ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("open"));
    if (ImGui::InvisibleButton("fold", {room(), px(ROW)})) *open = !*open;
    const bool unfolded = *open;
    const Box box = last_box();
    well(box, ImGui::IsItemHovered());
    put({{box.min.x + px(8), box.min.y}, box.max},
        param.length ? format("%u items", param.length) : format("%u columns", param.columns),
        colour::SOFT);
    draw_icon(unfolded ? Icon::DOWN : Icon::RIGHT, {box.max.x - px(ROW / 2), box.centre().y},
              colour::FAINT);
    const uint32_t rows_each = param_part_size(&param) / param.type.width;
    ImGuiListClipper rows;
    rows.Begin(unfolded ? static_cast<int>(param_parts(&param) * rows_each) : 0, px(ROW) + px(4));
    while (rows.Step()) {
        for (int i = rows.DisplayStart; i < rows.DisplayEnd; i++) {
            ImGui::PushID(i);
            const uint32_t index = static_cast<uint32_t>(i) / rows_each,
                           before = static_cast<uint32_t>(i) % rows_each;
            put(space(px(param.type.width > 2 ? 30 : LABEL) - px(8), px(ROW)),
                before ? "" : std::to_string(index), colour::FAINT, RIGHT, Face::SMALL);
            ImGui::SameLine(0, px(8));
            const double *values = param.values + static_cast<size_t>(i) * param.type.width;
            control(panel,
                    {param, format("%s[%u]", param.name, index), values, before,
                     rows_each - 1 - before},
                    room());
            ImGui::PopID();
        }
    }
}

void show_parameter(Panel &panel, const Param &param, float width) {
    ImGui::PushID(param.name);
    control(panel, {param, param.name, param.values}, width);
    ImGui::PopID();
}

void show_row(Panel &panel, const Params *params, const Param &param) {
    ImGui::PushID(param.name);
    label(panel, params, param, MIN(px(LABEL), std::round(0.42F * room())));
    if (param_parts(&param))
        show_array(panel, param);
    else
        show_parameter(panel, param, room());
    ImGui::PopID();
}

void show_parameters(Panel &panel) {
    const Params *params = panel.view->params;
    // Parameters with no group come first, so that a new uniform is in sight.
    std::vector<std::string> groups = {""};
    array_each (param, &params->list)
        if (param->group && std::find(groups.begin(), groups.end(), param->group) == groups.end())
            groups.emplace_back(param->group);
    for (const std::string &group : groups) {
        if (!group.empty()) heading(group);
        array_each (param, &params->list)
            if (group == (param->group ? param->group : "")) show_row(panel, params, *param);
    }
    if (params->list.count) return;
    paragraph("Each uniform in the shader becomes a control here:", colour::SOFT);
    paragraph("uniform float pull = 1; // [0, 5]", colour::TEXT, Face::CODE);
}

void show_settings(Panel &panel, const char *prefix) {
    const Params *settings = &panel.view->settings->named;
    array_each (param, &settings->list)
        if (string_starts(param->name, prefix)) show_row(panel, settings, *param);
}
