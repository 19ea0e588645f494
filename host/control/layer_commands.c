// The commands that switch a layer's behaviour, and that open, close and address layers.
#include "control/core_commands.h"
#include "lib/number.h"
#include "run/layers.h"
#include "run/switching.h"

#include <ctype.h>
#include <strings.h>

// The user's hands and controllers need no reply, so the run goes on while the compiler works.
static bool can_wait(const Call *call) {
    const Session *session = call->session;
    bool keeps_time = !session->options->gpu.headless || session->is_live;
    bool is_ready =
        string_is(call->layer->switching.wanted, call->words[0]) && switching_is_ready(call->layer);
    return keeps_time && !call->is_awaited && !session->is_obeying_hook && call->count == 1 &&
           !is_ready;
}

bool command_switch(const Call *call) {
    Layer *layer = call->layer;
    const char *target = call->words[0];
    double seconds = switching_usual_fade(layer);
    if (call->count > 1 && !(number_parse(call->words[1], &seconds) && seconds >= 0))
        return fail(call->error, "'%.100s' is not a number of seconds%s", call->words[1],
                    is_word_letter(*call->words[1]) && !isdigit((unsigned char)*call->words[1])
                        ? "; put a name with spaces in double quotes"
                        : "");
    if (can_wait(call) && switching_prepare(layer, target)) return true;
    if (!switching_go(layer, target, seconds, call->error)) return false;
    // The run that fades out takes steps, so a replay must fade for just as long.
    NumberText exact = number_double(seconds);
    call_announce(call, &(Strings){(char *[]){call->words[0], exact.text}, 2});
    return true;
}

bool command_layer(const Call *call) {
    if (!strcasecmp(call->words[0], "off"))
        return fail(call->error, "to close a layer, write `layer %.100s off`", call->words[1]);
    const char *target = strcasecmp(call->words[1], "off") != 0 ? call->words[1] : NULL;
    return layers_change(call->session->layer, call->words[0], target, call->error);
}

bool command_in(const Call *call) {
    Layer *layer = layers_find(&call->session->shared, call->words[0], call->error);
    Strings words = {call->words + 1, call->count - 1};
    return layer && command_run_in(call->session, layer, &words,
                                   call->is_awaited ? call->reply : NULL, call->error);
}
