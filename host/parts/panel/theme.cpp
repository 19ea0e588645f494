// Fonts, spacing, colours and icons.
#include "parts/panel/internal.h"

#include <cmath>
#include <fnmatch.h>
#include <fontconfig/fontconfig.h>
#include <unistd.h>

static float scale;

float px(float length) {
    return std::round(length * scale);
}

ImFont *font(Face face) {
    return ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)];
}

// The file of the installed font that best fits a fontconfig pattern, or "". Only plain TrueType
// files count, since ImGui aborts on a kind of font that it cannot read.
static std::string find_font(FcConfig *installed, const char *wanted) {
    FcPattern *pattern = FcNameParse(reinterpret_cast<const FcChar8 *>(wanted));
    FcConfigSubstitute(installed, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcFontSet *fonts = FcFontSort(installed, pattern, FcFalse, nullptr, &result);
    std::string found;
    for (int i = 0; fonts && i < fonts->nfont && found.empty(); i++) {
        const auto describe = [&](const char *how) {
            FcChar8 *text =
                FcPatternFormat(fonts->fonts[i], reinterpret_cast<const FcChar8 *>(how));
            return take(reinterpret_cast<char *>(text));
        };
        const std::string file = describe("%{file}");
        if (describe("%{fontformat} %{outline} %{color}") == "TrueType True False" &&
            fnmatch("*.ttf", file.c_str(), FNM_CASEFOLD) == 0 && access(file.c_str(), R_OK) == 0)
            found = file;
    }
    if (fonts) FcFontSetDestroy(fonts);
    FcPatternDestroy(pattern);
    return found;
}

static void add_font(FcConfig *installed, const char *pattern, float size) {
    // Latin, Greek, Cyrillic and punctuation.
    static const ImWchar letters[] = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x2027, 0};
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = px(size);
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.1F;
    const std::string file = find_font(installed, pattern);
    if (file.empty())
        atlas->AddFontDefault(&config);
    else
        atlas->AddFontFromFileTTF(file.c_str(), config.SizePixels, &config, letters);
}

// One for each Face, in order. The layout was made for DejaVu; the desktop's own font stands in.
static void load_fonts() {
    FcConfig *installed = FcInitLoadConfigAndFonts();
    ImGui::GetIO().Fonts->Clear();
    add_font(installed, "DejaVu Sans,sans:lang=en", 14);
    add_font(installed, "DejaVu Sans,sans:lang=en", 12);
    add_font(installed, "DejaVu Sans,sans:lang=en:bold", 19);
    add_font(installed, "DejaVu Sans Mono,monospace:lang=en", 14);
    imgui_upload_fonts();
    if (installed) FcConfigDestroy(installed);
}

static void set_style() {
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {px(14), px(12)};
    style.FramePadding = {px(7), 0.5F * (px(ROW) - px(14))};
    style.ItemSpacing = {px(4), px(4)};
    style.ItemInnerSpacing = {px(4), px(4)};
    style.WindowMinSize = {1, 1};
    style.WindowRounding = px(10);
    style.PopupRounding = px(8);
    style.FrameRounding = style.ScrollbarRounding = px(5);
    style.ScrollbarSize = px(9);
    const struct {
        ImGuiCol which;
        ImU32 value;
    } colours[] = {
        {ImGuiCol_Text, colour::TEXT},
        {ImGuiCol_TextDisabled, colour::FAINT},
        {ImGuiCol_WindowBg, colour::CARD},
        {ImGuiCol_PopupBg, colour::POPUP},
        {ImGuiCol_Border, colour::EDGE},
        {ImGuiCol_FrameBg, colour::HOVER},
        {ImGuiCol_FrameBgHovered, colour::HOVER},
        {ImGuiCol_FrameBgActive, colour::HOVER},
        {ImGuiCol_ScrollbarBg, 0},
        {ImGuiCol_ScrollbarGrab, colour::HOVER},
        {ImGuiCol_ScrollbarGrabHovered, colour::FAINT},
        {ImGuiCol_ScrollbarGrabActive, colour::SOFT},
        {ImGuiCol_TextSelectedBg, colour::FILL},
        {ImGuiCol_Separator, colour::EDGE},
    };
    for (const auto &entry : colours) style.Colors[entry.which] = ImColor(entry.value);
}

void theme_apply(SDL_Window *window, float density) {
    // X11 never scales a window, but says how fine the display is.
    static int display = -1;
    static float display_dots;
    if (display != SDL_GetWindowDisplayIndex(window)) {
        display = SDL_GetWindowDisplayIndex(window);
        display_dots = display_dots_per_inch(window);
    }
    const float dots = density == 1 ? display_dots : 96;
    const float wanted = std::round(4 * density * (dots < 135 ? 1 : MIN(dots / 96, 3))) / 4;
    if (wanted == scale) return;
    scale = wanted;
    load_fonts();
    set_style();
}

void draw_icon(Icon icon, ImVec2 centre, ImU32 tint) {
    ImDrawList *list = ImGui::GetWindowDrawList();
    const auto at = [&](float x, float y) {
        return ImVec2(std::round(centre.x) + x * scale, std::round(centre.y) + y * scale);
    };
    const auto stroke = [&](std::initializer_list<ImVec2> points) {
        list->AddPolyline(points.begin(), static_cast<int>(points.size()), tint, 0, 1.5F * scale);
    };
    switch (icon) {
    case Icon::PLAY: list->AddTriangleFilled(at(-4, -6), at(6, 0), at(-4, 6), tint); break;
    case Icon::PAUSE:
        list->AddRectFilled(at(-4, -5), at(-1, 5), tint);
        list->AddRectFilled(at(1, -5), at(4, 5), tint);
        break;
    case Icon::STEP:
        list->AddTriangleFilled(at(-5, -5), at(2.5F, 0), at(-5, 5), tint);
        list->AddRectFilled(at(3, -5), at(5, 5), tint);
        break;
    case Icon::RESET:
        list->PathArcTo(at(0, 0), 4.5F * scale, -2.3F, 2.7F, 20);
        list->PathStroke(tint, 0, 1.5F * scale);
        list->AddTriangleFilled(at(-5.5F, -6), at(-0.7F, -1.2F), at(-5.5F, -1.2F), tint);
        break;
    case Icon::UNDO:
    case Icon::REDO: {
        const float side = icon == Icon::UNDO ? 1 : -1;
        stroke({at(-3 * side, -2), at(2 * side, -2), at(4 * side, -1), at(5 * side, 1.5F),
                at(4 * side, 4), at(2 * side, 5), at(-2 * side, 5)});
        // ImGui smooths the edges only of a shape whose corners run clockwise.
        list->AddTriangleFilled(at(-6.5F * side, -2), at(-2 * side, -2 - 4 * side),
                                at(-2 * side, -2 + 4 * side), tint);
        break;
    }
    case Icon::RECORD: list->AddCircleFilled(at(0, 0), 5 * scale, tint, 24); break;
    case Icon::STOP: list->AddRectFilled(at(-5, -5), at(5, 5), tint, 2 * scale); break;
    case Icon::DOWN: stroke({at(-4, -2), at(0, 2), at(4, -2)}); break;
    case Icon::RIGHT: stroke({at(-2, -4), at(2, 0), at(-2, 4)}); break;
    case Icon::PLUS: list->AddRectFilled(at(-1, -5), at(1, 5), tint); [[fallthrough]];
    case Icon::MINUS: list->AddRectFilled(at(-5, -1), at(5, 1), tint); break;
    case Icon::CLOSE:
        stroke({at(-4, -4), at(4, 4)});
        stroke({at(4, -4), at(-4, 4)});
        break;
    }
}
