// Joins the panel to the window: the gauges measure the run, and the panel shows their readings.
#include "control/commands.h"
#include "parts/built.h"
#include "parts/panel/gauges.h"
#include "parts/panel/panel.h"
#include "parts/panel/thumbnails.h"
#include "parts/panel/version_rows.h"
#include "run/layers.h"

#ifdef MOTES_WITH_SCORE
#include "parts/score/controllers.h"
#endif

typedef struct {
    Session *session;
    Gauges gauges;
    VersionsRead versions;
    Panel *panel;
} PanelOverlay;

static void *create(Session *session, SDL_Window *window) {
    PanelOverlay *overlay = memory_new(sizeof *overlay);
    overlay->session = session;
    overlay->gauges.readings.watched = -1;
    overlay->panel = panel_create(window, &overlay->gauges.readings);
    return overlay;
}

static void destroy(void *self) {
    PanelOverlay *overlay = self;
    panel_destroy(overlay->panel);
    gauges_free(&overlay->gauges);
    free(overlay);
}

static bool take_event(void *self, const SDL_Event *event, const View *view, CommandQueue *queue) {
    const PanelOverlay *overlay = self;
    return panel_event(overlay->panel, event, view, queue);
}

static bool update(void *self, const FrameTime *timed) {
    PanelOverlay *overlay = self;
    const Layer *layer = session_chosen(overlay->session);
    if (timed) gauges_add_frame(&overlay->gauges, timed);
    if (!panel_is_shown(&layer->setup.settings)) return false;
    bool is_new = gauges_update(&overlay->gauges, layer->world, panel_plotted(overlay->panel));
#ifdef MOTES_WITH_VERSIONS
    if (version_rows_update(&overlay->versions, layer, &overlay->gauges.readings)) is_new = true;
#endif
    return is_new;
}

static double draw(void *self, const View *view, bool lists_keys, CommandQueue *queue) {
    const PanelOverlay *overlay = self;
    double next = panel_draw(overlay->panel, view, lists_keys, queue);
#ifdef MOTES_WITH_SCORE
    const char *name = panel_pointed_at(overlay->panel);
    bool is_layers_own = name && view->chosen && !layers_share_setting(name);
    char *full = is_layers_own ? string_format("%s/%s", view->layers[view->chosen].name, name)
                               : string_copy(name);
    controllers_point_at(overlay->session, full);
    free(full);
#endif
    return next;
}

static void toast(void *self, const Notice *notice, Tone tone) {
    const PanelOverlay *overlay = self;
    panel_toast(overlay->panel, notice, tone);
}

static int side(const void *self) {
    const PanelOverlay *overlay = self;
    return panel_side(overlay->panel);
}

static const Overlay panel_overlay = {create, destroy, take_event, update, draw, toast, side};

static void take_thumbnail(const Session *session) {
    const World *world = session->layer->world;
    bool is_alone =
        world && !session->layer->setup.layers.count && !session->layer->switching.leaving;
    if (is_alone && !session->options->gpu.headless && !session->has_lost_gpu)
        thumbnails_take(world->behaviour->path, pictures_shown(&session->pictures));
}

static bool before_command(const Call *call) {
    if (string_is(call->name, "use") || string_is(call->name, "switch"))
        take_thumbnail(call->session);
    return true;
}

static void stop(Session *session) {
    take_thumbnail(session);
}

const Service panel_service = {
    .overlay = &panel_overlay, .before_command = before_command, .stop = stop};
