// The commands for bindings, presets and live sound.
#include "base/path.h"
#include "control/call.h"
#include "parts/score/score.h"
#include "run/change.h"
#include "run/open.h"
#include "run/presets.h"

// With no source, it is `unbind`.
bool command_bind(const Call *call) {
    char *name = string_format(KEY_CONTROLS "%s", call->words[0]);
    Text text = {0};
    for (size_t i = 1; i < call->count; i++) text_format(&text, "%s ", call->words[i]);
    bool ok = run_set(call->run, name, text.data ? string_trim(text.data) : NULL, call->error);
    text_free(&text);
    free(name);
    return ok;
}

bool command_preset(const Call *call) {
    const Behaviour *behaviour = call->run->world->behaviour;
    Strings presets = presets_list(behaviour->path, behaviour->shader->source.files.items[0].path);
    char *name = path_stem(behaviour->path);
    const char *path = presets_choose(&presets, name, call->words[0]);
    Request request = {.target = path, .keep = true, .is_preset = true};
    bool ok = path ? run_open(call->run, &request, call->error)
                   : fail(call->error, "%s has no preset '%.100s'; numbers count from 0", name,
                          call->words[0]);
    // By its file, since the numbers change as presets are added.
    char *words[] = {(char *)path, "keep", "preset"};
    if (ok) journal_add(&call->controls->journal, "use", &(Strings){words, COUNT_OF(words)});
    free(name);
    strings_free(&presets);
    return ok;
}

bool command_hear(const Call *call) {
    return listener_replay(&call->controls->listener, call->count ? call->words[0] : "",
                           call->error);
}
