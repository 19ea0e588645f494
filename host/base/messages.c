#include "base/messages.h"

#include "lib/path.h"

#include <string.h>

enum { KEPT_PRINTS = 4096 };

static void notice_free(Notice *notice) {
    free(notice->text);
    free(notice->button);
    strings_free(&notice->command);
}

static void keep_notice(Messages *messages, char *text) {
    Notice *notice = &messages->recent[++messages->notice_count % MESSAGES_RECENT];
    notice_free(notice);
    *notice = (Notice){text};
}

const Notice *messages_recent(const Messages *messages, uint32_t age) {
    return &messages->recent[(messages->notice_count - age) % MESSAGES_RECENT];
}

void messages_forget(Messages *messages) {
    for (int i = 0; i < MESSAGES_RECENT; i++) {
        notice_free(&messages->recent[i]);
        messages->recent[i] = (Notice){0};
    }
}

void messages_offer(Messages *messages, const char *button, const char *const *words) {
    Notice *notice = &messages->recent[messages->notice_count % MESSAGES_RECENT];
    string_replace(&notice->button, button);
    for (; *words; words++) strings_add(&notice->command, *words);
}

void messages_notice(Messages *messages, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    keep_notice(messages, string_vformat(format, arguments));
    va_end(arguments);
    if (messages->notices_to)
        strings_add(messages->notices_to, messages_recent(messages, 0)->text);
    else
        fprintf(messages->stream, "motes: %s\n", messages_recent(messages, 0)->text);
}

void messages_error(const Messages *messages, const Error *error) {
    Text text = {0};
    error_describe(error, &text);
    if (error->count)
        fprintf(messages->stream, "%s%s\n", error->problems[0].file[0] ? "" : "motes: ", text.data);
    text_free(&text);
}

void messages_warning(Messages *messages, const Error *warnings) {
    for (const Problem *p = warnings->problems; p < warnings->problems + warnings->count; p++) {
        fprintf(messages->stream, "%s:%d: warning: %s\n%5d | %s\n", p->file, p->line, p->message,
                p->line, p->source);
        keep_notice(messages,
                    string_format("%s:%d: warning: %s", path_name(p->file), p->line, p->message));
    }
}

static void drop_oldest_prints(Messages *messages, size_t count) {
    Print *prints = messages->prints.items;
    for (size_t i = 0; i < count; i++) {
        free(prints[i].file);
        free(prints[i].text);
    }
    messages->prints.count -= count;
    if (count) memmove(prints, prints + count, messages->prints.count * sizeof *prints);
}

void messages_print(Messages *messages, Print print) {
    fprintf(messages->stream, "%s:%d: step %u: %s\n", print.file, print.line, print.step,
            print.text);
    if (messages->prints.count == 2 * (size_t)KEPT_PRINTS)
        drop_oldest_prints(messages, KEPT_PRINTS);
    array_push(&messages->prints, print);
    messages->print_count++;
}

void messages_free(Messages *messages) {
    drop_oldest_prints(messages, messages->prints.count);
    array_free(&messages->prints);
    messages_forget(messages);
}
