#include "render/renderer.h"

#include "render/compositor.h"

static bool canvas_has_depth(const Look *look) {
    return look_has_depth(look) || look_style(look)->is_translucent;
}

bool renderer_reserve(Renderer *renderer, const World *world, const Look *look, Error *error) {
    Targets *targets = &renderer->targets;
    size_t more_bytes = 0;
    if (targets->width != look->width || targets->height != look->height) {
        targets_free(targets);
        renderer_forget(renderer);
        // A canvas is of no use unless these fit too.
        more_bytes = raster_bytes(world->device->gpu, look) + compositor_bytes(look);
    }
    targets_want(targets, &renderer->light, GL_RGBA16F);
    if (canvas_has_depth(look)) targets_want(targets, &renderer->depth, GL_R32F);
    drawers_each (drawer, want_targets) drawer->want_targets(renderer, world, look);
    if (!targets_allocate(targets, world->device, look->width, look->height, more_bytes, error))
        return false;
    return raster_reserve(&renderer->raster, world->device, look, error);
}

Canvas renderer_canvas(const Renderer *renderer, const Look *look) {
    GLuint depth = canvas_has_depth(look) ? renderer->depth.texture : 0;
    return (Canvas){renderer->light.texture, depth, look->render.exposure,
                    look_style(look)->is_translucent};
}

static bool draw_particles(Renderer *renderer, const WorldMoment *moment, const Look *look,
                           Error *error) {
    // Whatever is shown instead writes every pixel.
    if (!moment->particles->count && drawers_show_more(moment->world)) return true;
    Canvas canvas = renderer_canvas(renderer, look);
    if (!raster_draw(&renderer->raster, &renderer->states, moment, look, canvas, error))
        return false;
    const Style *style = look_style(look);
    return style->shade ? style->shade(renderer, moment, look, error) : true;
}

bool renderer_draw_moment(Renderer *renderer, const WorldMoment *moment, const Look *look,
                          Error *error) {
    Profile *profile = &moment->world->device->profile;
    profile_mark(profile, WORK_DRAW);
    if (!draw_particles(renderer, moment, look, error)) return false;
    drawers_each (drawer, draw) {
        if (!drawer->draw(renderer, moment, look, error)) return false;
    }
    profile_mark(profile, WORK_POST);
    return true;
}

static bool expose(Renderer *renderer, DrawerStates *marks, const World *world, const Look *look,
                   Error *error) {
    drawers_each (drawer, expose)
        return drawer->expose(renderer, drawer_marks(marks, drawer), world, look, error);
    WorldMoment now = moment_now(world);
    renderer->shown = now.clock;
    return renderer_draw_moment(renderer, &now, look, error);
}

static bool draw(Renderer *renderer, DrawerStates *marks, const World *world, const Look *look,
                 Need need, Error *error) {
    renderer->raster.used_stand_in = false;
    if (!renderer_reserve(renderer, world, look, error)) return false;
    renderer->is_drawn = expose(renderer, marks, world, look, error);
    if (!renderer->is_drawn) return false;
    renderer->finished = renderer_canvas(renderer, look);
    if (need != NEED_FINISH) return true;
    drawers_each (drawer, finish) {
        if (!drawer->finish(renderer, world, look, error)) return false;
    }
    return true;
}

bool renderer_draw(Renderer *renderer, DrawerStates *marks, const World *world, const Look *look,
                   Canvas *canvas, Error *error) {
    bool ok = draw(renderer, marks, world, look, NEED_FINISH, error);
    profile_mark(&world->device->profile, WORK_NONE);
    *canvas = renderer->finished;
    return ok;
}

void renderer_follow(Renderer *renderer, DrawerStates *marks, const World *world, const Look *look,
                     Need need) {
    if (renderer->is_drawn && renderer->shown.time == world->clock->time) return;
    draw(renderer, marks, world, look, need, &(Error){0});
    profile_mark(&world->device->profile, WORK_NONE);
}

bool renderer_check(Renderer *renderer, const World *world, bool wait, Error *error) {
    drawers_each (drawer, check) {
        void *state = drawer_state(&renderer->states, drawer);
        if (!drawer->check(state, world, wait, error)) return false;
    }
    return drawing_monitor_check(&renderer->raster.monitor, world, wait, error);
}

bool renderer_pick(Renderer *renderer, const World *world, const Look *look, float x, float y,
                   uint32_t *id, Error *error) {
    if (world->particles->count)
        return raster_pick(&renderer->raster, &renderer->states, world, look, x, y, id, error);
    *id = UINT32_MAX;
    drawers_each (drawer, pick) {
        if (*id == UINT32_MAX) *id = drawer->pick(world, look, x, y);
    }
    return true;
}

void renderer_forget(Renderer *renderer) {
    renderer->is_drawn = false;
    drawers_each (drawer, forget) drawer->forget(drawer_state(&renderer->states, drawer));
}

void renderer_free(Renderer *renderer) {
    targets_free(&renderer->targets); // First, since some of them are in drawers' states.
    drawers_free_states(&renderer->states);
    raster_free(&renderer->raster);
    *renderer = (Renderer){0};
}
