#include "run/edit_notes.h"

#include "run/pictures.h"

static bool is_same(const Param *param, const double *a, const double *b) {
    return !memcmp(a, b, param_size(param) * sizeof *a);
}

static bool has_new_default(const Params *old, const Param *param) {
    array_each (before, &old->list)
        if (string_is(before->name, param->name) && param_size(before) == param_size(param))
            return !is_same(param, before->defaults, param->defaults);
    return false;
}

static void tell_of_override(const Layer *layer, Param *param) {
    const Params *params = &layer->world->behaviour->params;
    Messages *messages = layer->messages;
    if (is_same(param, param->values, param->defaults)) return;
    Text value = {0};
    slice_format(slice_whole(param), param->values, &value);
    const char *name = param->name;
    if (!is_same(param, param->values, param->settled))
        messages_notice(messages, "%s is %.80s, since keys or a binding drive it", name,
                        value.data);
    else if (params_in_rank(params, RANK_CHOSEN, param))
        messages_notice(messages, "%s stays at %.80s, as it was set; `unset %s` releases it", name,
                        value.data, name);
    else
        messages_notice(messages, "%s is %.80s, since the plugin suggests that; `set` overrides it",
                        name, value.data);
    bool is_only_set = !params_in_rank(params, RANK_SUGGESTED, param) && !param->driven;
    value.length = 0;
    slice_format(slice_whole(param), param->defaults, &value);
    const char *unset[] = {"in", layer->name, "unset", name, NULL};
    const char *set[] = {"in", layer->name, "set", name, value.data, NULL};
    messages_offer(messages, "Take the file's value", is_only_set ? unset : set);
    text_free(&value);
}

static bool is_same_code(Span a, Span b) {
    if (a.end - a.first != b.end - b.first) return false;
    for (; a.first < a.end; a.first++, b.first++)
        if (!token_is(a.first, b.first->text)) return false;
    return true;
}

static bool changes_only_spawn(const Outline *old, const Outline *edited) {
    const Symbol *was = old->entries[ENTRY_SPAWN], *is = edited->entries[ENTRY_SPAWN];
    // Particles that are born as the run goes on may be spawned.
    if (!was || !is || edited->has_lives || is_same_code(was->body, is->body)) return false;
    Span before = tokens_span(&old->source->tokens), after = tokens_span(&edited->source->tokens);
    for (const Token *token = after.first; token < after.end; token++)
        if (token != is->name && token_is(token, is->name->text)) return false;
    return is_same_code((Span){before.first, was->body.first},
                        (Span){after.first, is->body.first}) &&
           is_same_code((Span){was->body.end, before.end}, (Span){is->body.end, after.end});
}

void edit_notes_tell(const Behaviour *old, const Layer *layer) {
    const Behaviour *edited = layer->world->behaviour;
    Messages *messages = layer->messages;
    array_each (param, &edited->params.list)
        if (!param_is_text(param) && has_new_default(&old->params, param))
            tell_of_override(layer, param);
    if (changes_only_spawn(&old->shader->outline, &edited->shader->outline))
        messages_notice(messages, "only spawn has changed, which R or `reset` will show");
    else if (layer->drawing->non_finite_count)
        messages_notice(
            messages,
            "%u particles were left NaN or infinite; `rewind` or `reset` brings them back",
            layer->drawing->non_finite_count);
    else
        return;
    messages_offer(messages, "Reset", (const char *[]){"in", layer->name, "reset", NULL});
}
