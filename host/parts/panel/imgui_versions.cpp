#include "parts/panel/imgui_versions.h"

#include <SDL.h>
#include <backends/imgui_impl_opengl3.h>

// ImGui borrows the text until it next asks.
static const char *clipboard_text() {
    static char *text;
    SDL_free(text);
    text = SDL_GetClipboardText();
    return text;
}

// 1.91.1 moved the clipboard's functions.
static void connect_clipboard() {
    const auto copy = [](auto *, const char *text) { SDL_SetClipboardText(text); };
    const auto paste = [](auto *) { return clipboard_text(); };
#if IMGUI_VERSION_NUM < 19110
    ImGui::GetIO().SetClipboardTextFn = copy;
    ImGui::GetIO().GetClipboardTextFn = paste;
#else
    ImGui::GetPlatformIO().Platform_SetClipboardTextFn = copy;
    ImGui::GetPlatformIO().Platform_GetClipboardTextFn = paste;
#endif
}

// 1.87 replaced the table of keys with a queue of events.
#if IMGUI_VERSION_NUM < 18700

void imgui_connect_input() {
    connect_clipboard();
    for (int key = 0; key < ImGuiKey_COUNT; key++) ImGui::GetIO().KeyMap[key] = key;
}

void imgui_set_key(ImGuiKey key, bool down) {
    ImGui::GetIO().KeysDown[key] = down;
}

void imgui_set_modifiers(bool control, bool shift) {
    ImGui::GetIO().KeyCtrl = control;
    ImGui::GetIO().KeyShift = shift;
}

ImGuiKey imgui_keypad_enter() {
    return ImGuiKey_KeyPadEnter;
}

#else

void imgui_connect_input() {
    connect_clipboard();
    // Otherwise the queue would hold some events back for later frames.
    ImGui::GetIO().ConfigInputTrickleEventQueue = false;
}

void imgui_set_key(ImGuiKey key, bool down) {
    ImGui::GetIO().AddKeyEvent(key, down);
}

void imgui_set_modifiers(bool control, bool shift) {
#if IMGUI_VERSION_NUM < 18900
    imgui_set_key(ImGuiKey_ModCtrl, control);
    imgui_set_key(ImGuiKey_ModShift, shift);
#else
    imgui_set_key(ImGuiMod_Ctrl, control);
    imgui_set_key(ImGuiMod_Shift, shift);
#endif
}

ImGuiKey imgui_keypad_enter() {
    return ImGuiKey_KeypadEnter;
}

#endif

// The type is a pointer before 1.91.4, and a number from then on.
ImTextureID imgui_texture(unsigned name) {
    return (ImTextureID) static_cast<uintptr_t>(name); // NOLINT: only this cast suits both.
}

// From 1.92 on a font has no fixed size, and its letters are uploaded as they are first drawn.
#if IMGUI_VERSION_NUM < 19200

void imgui_upload_fonts() {
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

float imgui_font_size(const ImFont *font) {
    return font->FontSize;
}

bool imgui_font_has(ImFont *font, ImWchar letter) {
    return font->FindGlyphNoFallback(letter) != nullptr;
}

void imgui_push_font(ImFont *font) {
    ImGui::PushFont(font);
}

#else

void imgui_upload_fonts() {
    ImGui_ImplOpenGL3_NewFrame(); // Only makes the renderer's shaders, if it has none yet.
}

float imgui_font_size(const ImFont *font) {
    return font->LegacySize;
}

bool imgui_font_has(ImFont *font, ImWchar letter) {
    return font->IsGlyphInFont(letter);
}

void imgui_push_font(ImFont *font) {
    ImGui::PushFont(font, font->LegacySize);
}

#endif
