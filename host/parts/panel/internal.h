// What the files of the panel share. Text from a user is only ever drawn, through `put` or
// `paragraph`: it is never a format, nor a label in which ImGui would look for ##.
#pragma once

#include "parts/built.h"
#include "parts/panel/imgui_versions.h"

#include <SDL.h>
#include <string>
#include <vector>

extern "C" {
#include "lib/clock.h"
#include "lib/number.h"
#include "lib/path.h"
#include "parts/panel/display.h"
#include "parts/panel/panel.h"
#include "run/presets.h"
#include "ui/actions.h"
#include "ui/input.h"
}

struct Toast {
    std::string text;
    Tone tone;
    double until;
    std::string button; // Empty for none.
    std::vector<std::string> command;
    bool has_shown;
};

// A behaviour or a scene in the picker.
struct Choice {
    std::string path, name, about, group;
    std::string key;  // The number key that switches to it, if any.
    unsigned texture; // 0 for no picture.
    std::vector<Choice> presets;
};

struct Picker {
    bool opens = false;          // In the next frame.
    bool adds_layer = false;     // What is chosen runs beside the others.
    std::vector<Choice> choices; // Empty while it is closed.
    char typed[64] = "";
    int marked = -1; // What Enter would choose, among those that are shown.
    int columns = 1;
    bool follows_mark = false; // The list is to scroll to that.
};

struct Panel {
    SDL_Window *window = nullptr;
    const Readings *readings = nullptr;
    // For the frame that is being built.
    const View *view = nullptr;
    CommandQueue *queue = nullptr;
    double last_frame = 0;

    int tab = 0;
    bool lists_keys = false;
    std::vector<std::string> choices; // Of the list that is open.
    Picker picker;
    std::string plotted;
    bool plots = false;
    char preset_name[64] = "";
    ImGuiID typing_in = 0; // The field that is being typed in.
    bool typing_starts = false;
    char typed[4096] = "";
    std::string takes_drop; // The sampler parameter whose thumbnail was clicked last.
    std::string pointed_at; // The parameter or setting whose row is under the mouse.
    std::vector<Toast> toasts;
    uint32_t restarts = 0; // As in the last view.
    float bar_top = 0;     // Of the cards that are stacked along the bottom so far.
    float side = 0;        // The right edge of the sidebar, or 0.
};

// theme.cpp
namespace colour {
constexpr ImU32 TEXT = IM_COL32(228, 232, 240, 255), SOFT = IM_COL32(166, 174, 190, 255),
                FAINT = IM_COL32(112, 121, 139, 255), CARD = IM_COL32(17, 19, 26, 228),
                POPUP = IM_COL32(27, 30, 40, 252), EDGE = IM_COL32(255, 255, 255, 20),
                WELL = IM_COL32(255, 255, 255, 13), HOVER = IM_COL32(255, 255, 255, 28),
                ACCENT = IM_COL32(112, 184, 255, 255), FILL = IM_COL32(44, 78, 118, 255),
                GOOD = IM_COL32(112, 214, 160, 255), WARM = IM_COL32(244, 190, 106, 255),
                BAD = IM_COL32(255, 118, 118, 255), VIOLET = IM_COL32(186, 150, 255, 255),
                DISABLED = IM_COL32(62, 68, 82, 255);
} // namespace colour

enum class Face { BODY, SMALL, TITLE, CODE };
enum class Icon {
    PLAY,
    PAUSE,
    STEP,
    RESET,
    UNDO,
    REDO,
    RECORD,
    STOP,
    DOWN,
    RIGHT,
    PLUS,
    MINUS,
    CLOSE
};

// Rebuilds the fonts and the style if the scale has changed.
void theme_apply(SDL_Window *window, float density);
// Lengths are written for 96 dots to the inch. This gives whole pixels.
float px(float length);
ImFont *font(Face face);
void draw_icon(Icon icon, ImVec2 centre, ImU32 tint);

// widgets.cpp
struct Box {
    ImVec2 min, max;
    float width() const {
        return max.x - min.x;
    }
    ImVec2 centre() const {
        return {0.5F * (min.x + max.x), 0.5F * (min.y + max.y)};
    }
};

constexpr float ROW = 22, MARGIN = 12, LEFT = 0, CENTRE = 0.5F, RIGHT = 1;

std::string format(const char *pattern, ...) PRINTF_LIKE(1);
// These free what they are given.
std::string take(char *string);
std::vector<std::string> take(Strings strings);
// Such as 2,097,152.
std::string grouped(uint64_t number);

float text_width(const std::string &text, Face face = Face::BODY);
// One line, cut short if it does not fit.
void put(Box box, const std::string &text, ImU32 tint, float align = LEFT, Face face = Face::BODY);
void paragraph(const std::string &text, ImU32 tint, Face face = Face::BODY, float width = 0);
// Its rule stops short by `gap`.
void heading(const std::string &text, float gap = 0);
// For the last item, if the mouse is over it.
void tooltip(const std::string &text);

// A floating box, placed by its `pivot`, and as high as what it holds. Close it with ImGui::End.
void begin_card(const char *id, ImVec2 at, ImVec2 pivot, float width, float most_height,
                bool takes_mouse = true);
float room();
Box last_box();
// Takes up space in the layout.
Box space(float width, float height);
void well(Box box, bool lit);
bool button(const std::string &text, float width);
bool icon_button(Icon icon, const std::string &help, ImU32 tint = colour::SOFT);
// A grey icon that takes no clicks.
void disabled_icon(Icon icon, const std::string &help);
bool list_item(int index, const std::string &text, const std::string &note, bool current);
// As ImGui::BeginPopup, and Esc closes it.
bool begin_popup(const char *id, ImGuiWindowFlags flags = 0);
// Opens a list under itself, which the caller fills and closes with ImGui::EndPopup.
bool begin_dropdown(const char *id, const std::string &text, float width);
// Returns the one that was clicked, or -1.
int segments(const char *const *names, int current, float width);

// parameters.cpp
// The control alone, for one that is no array.
void show_parameter(Panel &panel, const Param &param, float width);
void show_parameters(Panel &panel);
void show_row(Panel &panel, const Params *params, const Param &param);
// The settings whose names start so.
void show_settings(Panel &panel, const char *prefix);

// score.cpp, spectrum.cpp and versions.cpp are built only with the parts that they show.
#ifdef MOTES_WITH_SCORE
bool has_key_button(const Panel &panel, const Param &param, bool hovered);
void show_key_button(Panel &panel, const Param &param);
// The binding that moves the parameter, as text, or nothing.
std::string followed_source(const Panel &panel, const Param &param);
// The menu opens at a right click on the last item.
void show_binding_menu(Panel &panel, const Param &param);
// With a button that keys the camera.
void show_timeline_settings(Panel &panel);
// Makes the preset that is taken next blend in.
void prepare_blend(Panel &panel);
bool has_key_times(const View &view);
void show_key_times(Panel &panel, float width);
#else
inline bool has_key_button(const Panel &, const Param &, bool) {
    return false;
}
inline void show_key_button(Panel &, const Param &) {}
inline std::string followed_source(const Panel &, const Param &) {
    return "";
}
inline void show_binding_menu(Panel &, const Param &) {}
inline void show_timeline_settings(Panel &) {}
inline void prepare_blend(Panel &) {}
inline bool has_key_times(const View &) {
    return false;
}
inline void show_key_times(Panel &, float) {}
#endif

#ifdef MOTES_WITH_SOUND
bool has_spectrum(const View &view);
void show_spectrum(const View &view, float width);
#else
inline bool has_spectrum(const View &) {
    return false;
}
inline void show_spectrum(const View &, float) {}
#endif

#ifdef MOTES_WITH_VERSIONS
constexpr bool HAS_VERSIONS = true;
void show_versions(Panel &panel);
// The version that ran until a reload at that step, or null.
const VersionRow *version_until(const Panel &panel, uint64_t step);
void bring_back(Panel &panel, const VersionRow &row, bool code, bool particles);
#else
constexpr bool HAS_VERSIONS = false;
inline void show_versions(Panel &) {}
inline const VersionRow *version_until(const Panel &, uint64_t) {
    return nullptr;
}
inline void bring_back(Panel &, const VersionRow &, bool, bool) {}
#endif

// layers.cpp
void show_layers(Panel &panel);
void add_layer(Panel &panel, const Choice &choice);

// view_tab.cpp
void show_view_tab(Panel &panel);

// picker.cpp
void show_picker(Panel &panel);
// Returns whether the key was one that moves the mark.
bool picker_key(Picker &picker, SDL_Keycode key);
void close_picker(Picker &picker);

// For the behaviour NAME, the file NAME-slow-drift.ini is "slow drift".
std::string preset_label(const char *behaviour, const std::string &path);

// sidebar.cpp, transport.cpp, instruments.cpp, plots.cpp and messages.cpp
void show_sidebar(Panel &panel);
void show_transport(Panel &panel);
// The card with the spectrum and the keys, if there is either.
void show_score(Panel &panel);
void show_instruments(Panel &panel);
void show_plot(Panel &panel);
void show_problems(Panel &panel);
void show_keys(Panel &panel);
// Returns when the toasts next change.
double show_toasts(Panel &panel);
