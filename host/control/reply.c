#include "control/reply.h"

#include "lib/number.h"

#include <SDL_stdinc.h>
#include <math.h>

static cJSON *add(cJSON *to, const char *name, cJSON *item) {
    if (name)
        cJSON_AddItemToObject(to, name, item);
    else
        cJSON_AddItemToArray(to, item);
    return item;
}

void reply_string(cJSON *to, const char *name, const char *value) {
    char *valid = SDL_iconv_string("UTF-8", "UTF-8", value, strlen(value) + 1);
    add(to, name, cJSON_CreateString(valid ? valid : ""));
    SDL_free(valid);
}

void reply_number(cJSON *to, const char *name, double value) {
    add(to, name, cJSON_CreateRaw(isfinite(value) ? number_double(value).text : "null"));
}

// Numbers and booleans are spelt in JSON as --set takes them.
static void add_value(cJSON *to, const char *name, Slice slice) {
    Text text = {0};
    slice_format(slice, slice.param->values, &text);
    if (param_is_text(slice.param))
        reply_string(to, name, slice.param->text);
    else if (slice.param->form == FORM_CHOICE || slice.param->form == FORM_SIZE)
        reply_string(to, name, text.data);
    else
        add(to, name,
            cJSON_CreateRaw(isfinite(slice.param->values[slice.first]) ? text.data : "null"));
    text_free(&text);
}

void reply_slice(cJSON *to, const char *name, Slice slice) {
    if (slice.count <= 1 || slice.param->form == FORM_SIZE) {
        add_value(to, name, slice);
        return;
    }
    cJSON *list = add(to, name, cJSON_CreateArray());
    uint32_t item = param_item_size(slice.param), width = slice.param->type.width;
    uint32_t each = slice.count > item ? item : slice.count > width ? width : 1;
    for (uint32_t i = 0; i < slice.count; i += each)
        reply_slice(list, NULL, (Slice){slice.param, slice.first + i, each});
}

void reply_problems(cJSON *to, const char *name, const Error *errors, size_t count) {
    cJSON *list = cJSON_AddArrayToObject(to, name);
    for (const Error *error = errors; error < errors + count; error++) {
        for (const Problem *p = error->problems; p < error->problems + error->count; p++) {
            cJSON *item = add(list, NULL, cJSON_CreateObject());
            reply_string(item, "file", p->file);
            reply_number(item, "line", p->line);
            reply_string(item, "message", p->message);
            reply_string(item, "source", p->source);
        }
    }
}

void reply_prints(cJSON *to, const Messages *messages, uint64_t since) {
    size_t kept = messages->prints.count, count = MIN(messages->print_count - since, kept);
    cJSON *list = count ? cJSON_AddArrayToObject(to, "prints") : NULL;
    for (size_t i = kept - count; i < kept; i++) {
        const Print *print = &messages->prints.items[i];
        cJSON *item = add(list, NULL, cJSON_CreateObject());
        reply_string(item, "file", print->file);
        reply_number(item, "line", print->line);
        reply_number(item, "step", print->step);
        reply_string(item, "text", print->text);
    }
}
