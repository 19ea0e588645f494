// The picker: a picture of every behaviour and preset, in groups, and a field to search them with.
#include "parts/panel/internal.h"

extern "C" {
#include "behaviour/describe.h"
#include "behaviour/locate.h"
#include "parts/panel/thumbnails.h"
#include "run/own_copy.h"
}

#include <algorithm>
#include <cmath>

static const char YOURS[] = "Yours";
static const float CARD = 190, GAP = 12, STRIP = 24;

static std::string lower_case(std::string text) {
    for (char &c : text) c = static_cast<char>(SDL_tolower(c));
    return text;
}

static Choice make_choice(const std::string &path, const std::string &name,
                          const std::string &about) {
    return {path, name, about, "", "", thumbnails_load(path.c_str()), {}};
}

static void add_behaviour(Picker &picker, const std::string &path, const std::string &group,
                          size_t key) {
    for (const Choice &known : picker.choices)
        if (path_is_same(known.path.c_str(), path.c_str())) return;
    Text about = {};
    Error ignored = {};
    describe_behaviour(path.c_str(), &about, &ignored);
    const std::string name = take(path_stem(path.c_str()));
    Choice choice = make_choice(path, name, about.length ? about.data : path);
    text_free(&about);
    choice.group = group;
    if (key >= 1 && key <= 9) choice.key = std::to_string(key);
    for (const std::string &scene : take(presets_list(path.c_str(), path.c_str())))
        choice.presets.push_back(
            make_choice(scene, preset_label(path.c_str(), scene), "A preset of " + name));
    picker.choices.push_back(choice);
}

// The scenes that are no behaviour's preset, such as those of several layers.
static void add_scenes(Picker &picker) {
    for (const std::string &scene : take(presets_installed())) {
        bool is_preset = false;
        for (const Choice &choice : picker.choices)
            for (const Choice &preset : choice.presets) is_preset |= preset.path == scene;
        Text about = {};
        Error ignored = {};
        if (is_preset || !describe_behaviour(scene.c_str(), &about, &ignored)) continue;
        picker.choices.push_back(make_choice(scene, preset_label("", scene), take(about.data)));
        picker.choices.back().group = "Scenes";
    }
}

static void fill(Picker &picker, const View &view) {
    Pairs all = actions_behaviours(&view), listed = actions_first_behaviours();
    array_each (entry, &all)
        if (!thumbnails_is_bundled(entry->value))
            add_behaviour(picker, entry->value, YOURS, static_cast<size_t>(entry - all.items) + 1);
    for (const std::string &copy : take(own_copy_list())) add_behaviour(picker, copy, YOURS, 0);
    array_each (entry, &all) {
        const char *heading = pairs_get(&listed, entry->name);
        add_behaviour(picker, entry->value, heading ? heading : "More",
                      static_cast<size_t>(entry - all.items) + 1);
    }
    add_scenes(picker);
    pairs_free(&listed);
    pairs_free(&all);
}

void close_picker(Picker &picker) {
    for (const Choice &choice : picker.choices) {
        glDeleteTextures(1, &choice.texture);
        for (const Choice &preset : choice.presets) glDeleteTextures(1, &preset.texture);
    }
    picker = Picker();
}

// With nothing typed, the behaviours. Otherwise whatever matches, names that start so coming first.
static std::vector<const Choice *> search(const Picker &picker) {
    const std::string wanted = lower_case(picker.typed);
    std::vector<const Choice *> ranks[3];
    const auto offer = [&](const Choice &choice) {
        const size_t at = lower_case(choice.name).find(wanted);
        if (at != std::string::npos)
            ranks[at ? 1 : 0].push_back(&choice);
        else if (lower_case(choice.about).find(wanted) != std::string::npos)
            ranks[2].push_back(&choice);
    };
    for (const Choice &choice : picker.choices) offer(choice);
    for (const Choice &choice : picker.choices)
        if (!wanted.empty()) std::for_each(choice.presets.begin(), choice.presets.end(), offer);
    for (int rank = 1; rank < 3; rank++)
        ranks[0].insert(ranks[0].end(), ranks[rank].begin(), ranks[rank].end());
    return ranks[0];
}

// Returns whether it was clicked.
static bool show_picture(const Choice &choice, float width, ImU32 frame) {
    ImGui::PushID(&choice);
    const bool clicked = ImGui::InvisibleButton("picture", {width, std::round(width * 9 / 16)});
    ImGui::PopID();
    const Box box = last_box();
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (choice.texture) {
        list->AddImageRounded(imgui_texture(choice.texture), box.min, box.max, {0, 0}, {1, 1},
                              IM_COL32_WHITE, px(5));
    } else {
        well(box, false);
        put(box, choice.name.substr(0, width > px(CARD / 2) ? std::string::npos : 3), colour::FAINT,
            CENTRE, Face::SMALL);
    }
    if (ImGui::IsItemHovered()) frame = colour::TEXT;
    list->AddRect(box.min, box.max, frame ? frame : colour::EDGE, px(5), 0, px(frame ? 2 : 1));
    return clicked;
}

// Returns the behaviour or the preset that was clicked, or null.
static const Choice *show_card(const Panel &panel, const Choice &choice, float width,
                               bool is_marked) {
    const bool is_running = path_is_same(choice.path.c_str(), panel.view->path);
    ImGui::BeginGroup();
    const Choice *clicked =
        show_picture(choice, width, is_marked ? colour::ACCENT : 0) ? &choice : nullptr;
    if (is_marked && panel.picker.follows_mark) ImGui::SetScrollHereY();
    tooltip(choice.group == YOURS ? choice.path : "");
    const Box title = space(width, px(16));
    put(title, choice.name, is_running ? colour::ACCENT : colour::TEXT);
    put(title, choice.key, colour::FAINT, RIGHT, Face::SMALL);
    put(space(width, px(13)), choice.about, colour::SOFT, LEFT, Face::SMALL);
    tooltip(choice.about);
    const float small = std::round(px(STRIP) * 16 / 9);
    const size_t across = MAX(static_cast<size_t>((width + px(4)) / (small + px(4))), 1);
    for (size_t i = 0; i < choice.presets.size(); i++) {
        if (i % across) ImGui::SameLine(0, px(4));
        if (show_picture(choice.presets[i], small, 0)) clicked = &choice.presets[i];
        tooltip(choice.presets[i].name);
    }
    space(0, px(4));
    ImGui::EndGroup();
    return clicked;
}

static const Choice *show_cards(Panel &panel, const std::vector<const Choice *> &found) {
    Picker &picker = panel.picker;
    picker.columns = MAX(static_cast<int>((room() + px(GAP)) / px(CARD + GAP) + 0.3F), 1);
    const float width =
        std::floor((room() + px(GAP)) / static_cast<float>(picker.columns) - px(GAP));
    const Choice *clicked = nullptr;
    int column = 0;
    for (size_t i = 0; i < found.size(); i++) {
        if (!*picker.typed && (!i || found[i]->group != found[i - 1]->group)) {
            heading(found[i]->group);
            column = 0;
        }
        if (column++ % picker.columns) ImGui::SameLine(0, px(GAP));
        const Choice *own =
            show_card(panel, *found[i], width, static_cast<int>(i) == picker.marked);
        if (own) clicked = own;
    }
    if (found.empty()) paragraph("Nothing has that in its name or its description.", colour::SOFT);
    picker.follows_mark = false;
    return clicked;
}

bool picker_key(Picker &picker, SDL_Keycode key) {
    const int moves = key == SDLK_DOWN ? picker.columns
                      : key == SDLK_UP ? -picker.columns
                                       : (key == SDLK_RIGHT) - (key == SDLK_LEFT);
    if (!moves) return false;
    picker.marked = MAX(picker.marked + moves, 0);
    picker.follows_mark = true;
    return true;
}

static bool show_search_field(Picker &picker) {
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(room());
    const bool entered = ImGui::InputTextWithHint(
        "##search",
        picker.adds_layer ? "Type to search for the new layer."
                          : "Type to search. With Shift, the particles are kept.",
        picker.typed, sizeof picker.typed, ImGuiInputTextFlags_EnterReturnsTrue);
    if (ImGui::IsItemEdited()) picker.marked = 0;
    return entered;
}

void show_picker(Panel &panel) {
    Picker &picker = panel.picker;
    if (picker.opens) ImGui::OpenPopup("picker");
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0.5F * display.x, 0.5F * display.y}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(
        {MIN(display.x - 2 * px(MARGIN), px(1100)), MIN(display.y - 2 * px(MARGIN), px(900))});
    const bool is_open =
        begin_popup("picker", ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollbar);
    picker.opens = false;
    if (!is_open) close_picker(picker);
    if (!is_open) return;
    if (picker.choices.empty()) fill(picker, *panel.view);

    const bool entered = show_search_field(picker);
    const std::vector<const Choice *> found = search(picker);
    picker.marked = MIN(picker.marked, static_cast<int>(found.size()) - 1);
    ImGui::BeginChild("cards");
    const Choice *chosen = show_cards(panel, found);
    ImGui::EndChild();
    if (entered && picker.marked >= 0) chosen = found[static_cast<size_t>(picker.marked)];
    if (chosen) {
        if (picker.adds_layer)
            add_layer(panel, *chosen);
        else
            action_use(chosen->path.c_str(), ImGui::GetIO().KeyShift, panel.queue);
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}
