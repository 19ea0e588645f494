// The calls that differ between Dear ImGui 1.86 and 1.92, each behind one function. No other file
// tests the version. ../meson.build states the range that is accepted.
#pragma once

#include <imgui.h>

// Prepares a new context to take keys and to use the desktop's clipboard.
void imgui_connect_input();
// These take effect in the next frame. Read keys back with ImGui::IsKeyDown.
void imgui_set_key(ImGuiKey key, bool down);
void imgui_set_modifiers(bool control, bool shift);
ImGuiKey imgui_keypad_enter();

// An OpenGL texture, as ImGui takes it.
ImTextureID imgui_texture(unsigned name);

// Call this between frames, after the fonts have been replaced.
void imgui_upload_fonts();
// The height in pixels at which the font was added.
float imgui_font_size(const ImFont *font);
bool imgui_font_has(ImFont *font, ImWchar letter);
// Undo it with ImGui::PopFont.
void imgui_push_font(ImFont *font);
