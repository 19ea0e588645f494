#include "ui/queue.h"

static bool same_words(const Strings *a, const Strings *b) {
    if (a->count != b->count) return false;
    for (size_t i = 0; i < a->count; i++)
        if (!string_is(a->items[i], b->items[i])) return false;
    return true;
}

void queue_words(CommandQueue *queue, const char *word, ...) {
    Strings words = {0};
    va_list rest;
    va_start(rest, word);
    for (; word; word = va_arg(rest, const char *)) strings_add(&words, word);
    va_end(rest);
    queue_strings(queue, words);
}

void queue_strings(CommandQueue *queue, Strings words) {
    // An overlay may be laid out several times against one view, and ask each time.
    array_each (queued, &queue->commands)
        if (same_words(queued, &words)) strings_free(&words);
    if (words.count) array_push(&queue->commands, words);
}

void queue_notice(CommandQueue *queue, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *notice = string_vformat(format, arguments);
    va_end(arguments);
    free(queue->notice);
    queue->notice = notice;
}

void queue_free(CommandQueue *queue) {
    array_each (words, &queue->commands) strings_free(words);
    array_free(&queue->commands);
    strings_free(&queue->on_failure);
    free(queue->notice);
    free(queue->chooses);
}
