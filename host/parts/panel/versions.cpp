// The tab that lists the good saves of the code, and brings one back.
#include "parts/panel/internal.h"

#include <ctime>

const VersionRow *version_until(const Panel &panel, uint64_t step) {
    const Readings &readings = *panel.readings;
    for (size_t i = 0; i < readings.version_count; i++)
        if (readings.versions[i].last_step == static_cast<double>(step))
            return &readings.versions[i];
    return nullptr;
}

static bool has_particles(const View &view, const VersionRow &row) {
    for (size_t i = 0; i < view.rewind_point_count; i++) {
        const uint64_t step = view.rewind_points[i].step;
        if (static_cast<double>(step) == row.last_step && step <= view.step) return true;
    }
    return false;
}

void bring_back(Panel &panel, const VersionRow &row, bool code, bool particles) {
    const double steps = static_cast<double>(panel.view->step) - row.last_step;
    if (particles) queue_command(panel.queue, "rewind", format("%.0f", steps).c_str());
    if (code) queue_command(panel.queue, "revert", std::to_string(row.number).c_str());
}

static std::string time_of(const VersionRow &row) {
    const time_t then = static_cast<time_t>(row.time);
    const bool is_recent = time(nullptr) - then < 12 * 3600;
    tm parts = {};
    char text[32] = "";
    if (localtime_r(&then, &parts))
        strftime(text, sizeof text, is_recent ? "%H:%M" : "%e %b", &parts);
    return text;
}

static void show_choices(Panel &panel, const VersionRow &row) {
    const bool particles = has_particles(*panel.view, row);
    if (button("Code", px(48))) bring_back(panel, row, true, false);
    tooltip("Write this version back to its files");
    if (!particles) return;
    ImGui::SameLine();
    if (button("Particles", px(70))) bring_back(panel, row, false, true);
    tooltip("Rewind to where this version left them");
    ImGui::SameLine();
    if (button("Both", px(48))) bring_back(panel, row, true, true);
}

void show_versions(Panel &panel) {
    const Readings &readings = *panel.readings;
    if (!readings.version_count)
        paragraph("Press E to edit the shader. Each good save is then kept here.", colour::SOFT);
    for (size_t i = readings.version_count; i-- > 0;) {
        const VersionRow &row = readings.versions[i];
        const bool is_latest = i + 1 == readings.version_count;
        ImGui::PushID(static_cast<int>(row.number));
        const Box head = space(px(108), px(ROW));
        put(head, std::to_string(row.number), is_latest ? colour::ACCENT : colour::TEXT);
        put({{head.min.x + px(32), head.min.y}, head.max}, time_of(row), colour::FAINT, LEFT,
            Face::SMALL);
        if (!is_latest) {
            ImGui::SameLine();
            show_choices(panel, row);
        }
        put(space(room(), px(16)), row.summary, colour::SOFT, LEFT, Face::CODE);
        tooltip(row.summary);
        space(0, px(2));
        ImGui::PopID();
    }
}
