// `#pragma motes default NAME = VALUE`: how a shader with no plugin says how it is meant to be
// seen.
#include "glsl/pragmas.h"
#include "parts/defaults/defaults.h"
#include "run/settings.h"

extern const Feature defaults_feature;

// Any shader may be opened, so it has a say only in what opens no file and no device.
static bool may_suggest(const char *name) {
    return string_starts(name, "render.") || string_starts(name, "camera.") ||
           string_is(name, SETTING(simulation.count));
}

// So that a mistake is reported at its line. A setting that this build lacks is passed over.
static bool check(PragmaReader *reader, const char *name, const char *value) {
    if (!may_suggest(name))
        return outline_fail(reader->outline, reader->directive, reader->error,
                            "a default is for simulation.count, or a camera or render setting");
    Settings trial = settings_create();
    Error cause = {0};
    bool ok = settings_is_left_out(name, value, &(Error){0}) ||
              settings_choose(&trial, name, value, &cause);
    settings_free(&trial);
    if (ok) return true;
    return outline_fail(reader->outline, reader->directive, reader->error, "%s",
                        cause.problems[0].message);
}

static bool read_pragma(PragmaReader *reader, void *keys) {
    Text name = {0}, value = {0};
    for (; reader->token->kind != TOKEN_END && !token_is(reader->token, "="); reader->token++)
        text_add(&name, reader->token->text);
    bool ok = pragma_accept(reader, "=");
    for (; reader->token->kind != TOKEN_END; reader->token++) text_add(&value, reader->token->text);
    ok = ok && name.length && value.length;
    if (ok) ok = check(reader, name.data, value.data);
    if (ok) pairs_set(keys, name.data, value.data);
    text_free(&name);
    text_free(&value);
    return ok;
}

static void free_spec(void *keys) {
    pairs_free(keys);
}

const Feature defaults_feature = {
    .pragma = {"default", "NAME = VALUE, such as render.look = solid", read_pragma,
               .may_repeat = true},
    .spec_size = sizeof(Pairs),
    .free_spec = free_spec,
};

const Pairs *defaults_of(const Outline *outline) {
    return outline_spec(outline, &defaults_feature);
}
