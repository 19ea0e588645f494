// Shows what motes hears.
#include "parts/panel/internal.h"

#include <cmath>

extern "C" {
#include "parts/sound/hearing.h"
#include "parts/sound/source.h"
}

bool has_spectrum(const View &view) {
    return source_of(view.settings) != nullptr;
}

// From 30 Hz to 16 kHz in equal intervals, and over 60 decibels.
void show_spectrum(const View &view, float width) {
    const int bars = 36;
    const auto *hearing = reinterpret_cast<const Hearing *>(view.feed);
    const Box box = space(width, px(ROW));
    const auto hertz = [](float fraction) { return 30 * std::pow(16000.0 / 30, fraction); };
    const float each = (width - px(12)) / bars;
    ImDrawList *list = ImGui::GetWindowDrawList();
    for (int i = 0; i < bars; i++) {
        const auto bar = static_cast<float>(i);
        const double amplitude = hearing_band(hearing, hertz(bar / bars), hertz((bar + 1) / bars));
        const auto height =
            static_cast<float>(CLAMP(1 + std::log10(amplitude + 1e-9) / 3, 0.05, 1));
        list->AddRectFilled(
            {std::round(box.min.x + each * bar), box.max.y - std::round(px(ROW) * height)},
            {std::round(box.min.x + each * (bar + 1)) - px(1), box.max.y}, colour::VIOLET);
    }
    const float beat = hearing ? hearing->beat : 0;
    list->AddCircleFilled({box.max.x - px(4), box.centre().y}, px(1.5F) + px(3) * beat,
                          colour::WARM);
    const float under_mouse = CLAMP((ImGui::GetMousePos().x - box.min.x) / (each * bars), 0, 1);
    tooltip(format("%s\n%.0f Hz", source_of(view.settings), hertz(under_mouse)));
}
