// Shows the readings: frame times, and the watched particle.
#include "parts/panel/internal.h"

static const float WIDTH = 236;
static const size_t RECENT = 20; // The frames that the figures are means of.

static void show_frame_times(const Readings &readings) {
    const FrameTime *frames = readings.frames;
    const size_t count = readings.frame_count, recent = MIN(count, RECENT);
    float means[3] = {}, mean_total = 0;
    for (size_t i = 0; i < count; i++) {
        const float spent[] = {frames[i].search, frames[i].step, frames[i].draw};
        for (int kind = 0; kind < 3; kind++) {
            mean_total += spent[kind] / static_cast<float>(count);
            if (i >= count - recent) means[kind] += spent[kind] / static_cast<float>(recent);
        }
    }
    const ImU32 tints[] = {colour::WARM, colour::VIOLET, colour::ACCENT};
    const char *const names[] = {"search", "step", "draw"};
    const Box box = space(room(), px(36));
    ImDrawList *list = ImGui::GetWindowDrawList();
    const size_t bars = MIN(count, static_cast<size_t>(box.width() / px(3)));
    list->AddRectFilled({box.min.x, box.max.y}, {box.max.x, box.max.y + 1}, colour::EDGE);
    for (size_t age = 0; age < bars; age++) {
        const FrameTime &frame = frames[count - 1 - age];
        const float spent[] = {frame.search, frame.step, frame.draw};
        const float right = box.max.x - px(3) * static_cast<float>(age);
        float y = box.max.y;
        for (int kind = 0; kind < 3; kind++) {
            const float top = MAX(y - px(20) * spent[kind] / mean_total, box.min.y + px(4));
            list->AddRectFilled({right - px(2), top}, {right, y}, tints[kind] & 0xB0FFFFFF);
            y = top;
        }
    }
    const Box legend = space(room(), px(16));
    for (int kind = 0; kind < 3; kind++)
        put(legend, format(means[kind] < 99 ? "%s %.1f" : "%s %.0f", names[kind], means[kind]),
            tints[kind], 0.5F * static_cast<float>(kind), Face::SMALL);
    tooltip("Milliseconds of each frame");
}

static std::string frame_rate(const View &view, const Readings &readings) {
    const size_t recent = MIN(readings.frame_count, RECENT);
    if (view.paused || recent < 2) return view.paused ? "paused" : "";
    const FrameTime &first = readings.frames[readings.frame_count - recent];
    const FrameTime &last = readings.frames[readings.frame_count - 1];
    return format("%.0f fps",
                  static_cast<double>(last.number - first.number) / (last.when - first.when));
}

static std::string population(const View &view) {
    if (view.count || !view.tables)
        return grouped(view.count) + (view.count == 1 ? " particle" : " particles");
    uint64_t cells = 0;
    array_each (table, view.tables) cells += table->store->count;
    return grouped(cells) + (cells == 1 ? " cell" : " cells");
}

static void show_watched(Panel &panel) {
    const Readings &readings = *panel.readings;
    put(space(room() - px(ROW), px(ROW)),
        (readings.watches_cell ? "Cell " : "Particle ") +
            grouped(static_cast<uint64_t>(readings.watched)),
        colour::TEXT);
    ImGui::SameLine(0, 0);
    if (icon_button(Icon::CLOSE, "Stop watching", colour::FAINT))
        queue_command(panel.queue, "watch", "off");
    array_each (field, &readings.fields) {
        const Box row = space(room(), px(14));
        put(row, field->name, colour::SOFT, LEFT, Face::SMALL);
        const bool fits =
            text_width(field->name, Face::SMALL) + px(8) + text_width(field->value, Face::SMALL) <
            row.width();
        put(fits ? row : space(room(), px(14)), field->value, colour::TEXT, RIGHT, Face::SMALL);
    }
    if (readings.prints.count) heading("Prints");
    array_each (print, &readings.prints) {
        put(space(room(), px(12)), print->name, colour::FAINT, LEFT, Face::SMALL);
        paragraph(print->value, colour::TEXT, Face::SMALL);
    }
}

void show_instruments(Panel &panel) {
    const View &view = *panel.view;
    const float margin = px(MARGIN), right = ImGui::GetIO().DisplaySize.x - margin;
    if (right - px(WIDTH) < panel.side + margin) return;
    begin_card("times", {right, margin}, {1, 0}, px(WIDTH), FLT_MAX);
    const Box top = space(room(), px(16));
    put(top, population(view), colour::TEXT);
    put(top, frame_rate(view, *panel.readings), colour::SOFT, RIGHT, Face::SMALL);
    if (panel.readings->has_population)
        paragraph(grouped(panel.readings->alive) + " alive, " + grouped(panel.readings->dropped) +
                      " dropped",
                  colour::SOFT);
    if (view.non_finite) paragraph(grouped(view.non_finite) + " not finite", colour::BAD);
    if (panel.readings->frame_count) show_frame_times(*panel.readings);
    const float below = margin + ImGui::GetWindowHeight() + px(8);
    ImGui::End();
    if (panel.readings->watched < 0) return;
    begin_card("watched", {right, below}, {1, 0}, px(WIDTH), panel.bar_top - px(8) - below);
    show_watched(panel);
    ImGui::End();
}
