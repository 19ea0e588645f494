#include "ui/view.h"

#include <string.h>

double view_setting(const View *view, const char *name) {
    return params_values(view->settings, name)[0];
}

bool view_is_flying(const View *view) {
    return view->name && view_setting(view, "camera.mode") != 0;
}

void ask(Asks *asks, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = string_vformat(format, arguments);
    va_end(arguments);
    // The panel is laid out several times against one view.
    if (!strings_have(&asks->commands, line)) strings_add(&asks->commands, line);
    free(line);
}

void ask_quoted(Asks *asks, const char *before, const char *word, const char *after) {
    Text escaped = {0};
    for (const char *c = word; *c; c++)
        text_format(&escaped, strchr("\"\\", *c) ? "\\%c" : "%c", *c);
    ask(asks, "%s \"%s\" %s", before, text_string(&escaped), after);
    text_free(&escaped);
}

void ask_notice(Asks *asks, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *notice = string_vformat(format, arguments);
    va_end(arguments);
    free(asks->notice);
    asks->notice = notice;
}

void asks_free(Asks *asks) {
    strings_free(&asks->commands);
    free(asks->notice);
    free(asks->undo);
}
