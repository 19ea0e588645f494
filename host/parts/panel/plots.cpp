// Shows one field: over time for the particles or a sum, as bars for a 1D table, and otherwise as a
// small picture.
#include "parts/panel/internal.h"

#include <algorithm>
#include <cmath>

static ImU32 tint_of(uint32_t component, uint32_t width) {
    const ImU32 tints[] = {colour::BAD, colour::GOOD, colour::ACCENT, colour::WARM};
    return width > 1 ? tints[component] : colour::ACCENT;
}

// Leaves room for the labels.
static Box inside_of(Box box) {
    return {{box.min.x + px(6), box.min.y + px(18)}, {box.max.x - px(6), box.max.y - px(18)}};
}

static void label(Box box, double low, double high, const std::string &across) {
    const Box inside = inside_of(box);
    const Box under = {{inside.min.x, inside.max.y}, {inside.max.x, box.max.y}};
    put({{inside.min.x, box.min.y}, {inside.max.x, inside.min.y}}, format("%.4g", high),
        colour::FAINT, LEFT, Face::SMALL);
    put(under, format("%.4g", low), colour::FAINT, LEFT, Face::SMALL);
    put(under, across, colour::FAINT, RIGHT, Face::SMALL);
}

static void draw_curves(const Readings &readings, Box box) {
    const Sample *samples = readings.samples, *end = samples + readings.sample_count;
    const uint32_t width = readings.plotted_type.width;
    double low = INFINITY, high = -low;
    for (const Sample *sample = samples; sample < end; sample++) {
        for (uint32_t c = 0; c < width; c++) {
            low = MIN(low, sample->mean[c]);
            high = MAX(high, sample->mean[c]);
        }
    }
    const Box inside = inside_of(box);
    const Box legend = space(room(), px(16));
    ImDrawList *list = ImGui::GetWindowDrawList();
    for (uint32_t c = 0; c < width; c++) {
        for (const Sample *sample = samples; sample < end && end - samples > 1; sample++) {
            const double across = (sample->time - samples->time) / (end[-1].time - samples->time),
                         up = high > low ? (sample->mean[c] - low) / (high - low) : 0.5;
            list->PathLineTo(
                {inside.min.x + inside.width() * static_cast<float>(across),
                 inside.max.y - (inside.max.y - inside.min.y) * static_cast<float>(up)});
        }
        const ImU32 tint = tint_of(c, width);
        list->PathStroke(tint, 0, 1.5F * px(1));
        put(legend, format("%.4g", end[-1].mean[c]), tint,
            width > 1 ? static_cast<float>(c) / static_cast<float>(width - 1) : RIGHT, Face::SMALL);
    }
    label(box, low, high, format("%.1f to %.1f s", samples->time, end[-1].time));
}

static void draw_bars(const Preview &preview, Box box, const std::string &about) {
    const Box inside = inside_of(box);
    const double low = MIN(preview.low, 0), high = MAX(preview.high, 0);
    const auto height_of = [&](double value) {
        const double up = high > low ? (value - low) / (high - low) : 0;
        return inside.max.y - (inside.max.y - inside.min.y) * static_cast<float>(up);
    };
    const uint32_t count = preview.width * preview.components;
    const float each = inside.width() / static_cast<float>(count), gap = each > px(4) ? px(1) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const float value = preview.bars[i / preview.components][i % preview.components];
        const float left = inside.min.x + each * static_cast<float>(i);
        if (!std::isfinite(value)) continue;
        ImGui::GetWindowDrawList()->AddRectFilled(
            {left, height_of(MAX(value, 0))}, {left + each - gap, height_of(MIN(value, 0))},
            tint_of(i % preview.components, preview.components));
    }
    label(box, low, high, about);
}

static void show_picture(const Preview &preview, const std::string &about) {
    const float aspect = CLAMP(preview.aspect, 0.125F, 8.0F);
    const float height = MIN(px(150), room() / aspect), half = 0.5F * height * aspect;
    const Box box = space(room(), height);
    well(box, false);
    ImGui::GetWindowDrawList()->AddImage(imgui_texture(preview.texture),
                                         {box.centre().x - half, box.min.y},
                                         {box.centre().x + half, box.max.y}, {0, 1}, {1, 0});
    const Box legend = space(room(), px(16));
    put(legend, format("%.3g to %.3g", preview.low, preview.high), colour::SOFT, LEFT, Face::SMALL);
    put(legend, about, colour::FAINT, RIGHT, Face::SMALL);
}

namespace {
struct Plottable {
    std::string name;
    Type type;
    const Table *table; // Null for a field of the particles.
};
} // namespace

static std::vector<Plottable> plottables(const View &view) {
    std::vector<Plottable> all;
    const auto add = [&](const Layout &layout, const std::string &prefix, const Table *table) {
        for (uint32_t i = 0; i < layout.count; i++)
            all.push_back({prefix + layout.fields[i].name, layout.fields[i].type, table});
    };
    if (view.count || !view.tables->count) add(*view.layout, "", nullptr);
    array_each (table, view.tables)
        add(table->store->layout, std::string(table->name) + ".", table);
    return all;
}

static std::string size_of(const Table &table) {
    std::string text = format("%u", table.shape.size[0]);
    for (uint32_t axis = 1; axis < table.spec->axes; axis++)
        text += format(" × %u", table.shape.size[axis]);
    return table.spec->axes > 1 ? text : text + " cells";
}

void show_plot(Panel &panel) {
    const std::vector<Plottable> all = plottables(*panel.view);
    auto shown = std::find_if(all.begin(), all.end(),
                              [&](const Plottable &one) { return one.name == panel.plotted; });
    if (shown == all.end()) shown--;
    panel.plotted = shown->name;
    panel.plots = true;
    const Readings &readings = *panel.readings;
    const bool fresh = panel.plotted == readings.plotted;
    const bool has_cells = shown->table && shown->table->store->count > 1;
    const uint32_t axes = fresh && has_cells ? readings.preview.axes : 0;
    heading(axes == 3      ? "Cells, as a mean along z"
            : has_cells    ? "Cells"
            : shown->table ? "Value over time"
                           : "Mean over time");
    if (begin_dropdown("fields", panel.plotted, room())) {
        for (size_t i = 0; i < all.size(); i++)
            if (list_item(static_cast<int>(i), all[i].name, type_name(all[i].type),
                          shown->name == all[i].name))
                panel.plotted = all[i].name;
        ImGui::EndPopup();
    }
    if (axes > 1) {
        show_picture(readings.preview, size_of(*shown->table));
        return;
    }
    const Box box = space(room(), px(110));
    well(box, false);
    if (axes) draw_bars(readings.preview, box, size_of(*shown->table));
    if (fresh && readings.sample_count) draw_curves(readings, box);
}
