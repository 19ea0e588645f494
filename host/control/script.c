#include "control/script.h"

#include "base/interrupt.h"
#include "control/commands.h"
#include "lib/clock.h"
#include "lib/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_LINE = 1 << 20, LONGEST_REPLAYED_LINE = 16 << 20 }; // A take's may hold code.

bool script_open(Script *script, const char *path, Error *error) {
    if (!path) return true;
    script->name = string_is(path, "-") ? "standard input" : path;
    script->input = string_is(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                         : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (script->input < 0 || fstat(script->input, &status) != 0)
        return fail_at(error, script->name, 0, "cannot read it: %s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return fail_at(error, path, 0, "cannot read it: it is a directory");
    script->is_file = S_ISREG(status.st_mode) || !string_is(path, "-");
    script->replies = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return script->replies || fail(error, "cannot write replies: %s", strerror(errno));
}

void script_close(Script *script) {
    if (script->input >= 0) close(script->input);
    if (script->replies) fclose(script->replies);
    text_free(&script->unread);
}

static char *print_failure(const Error *error) {
    Text message = {0};
    error_describe(error, &message);
    cJSON *reply = cJSON_CreateObject();
    cJSON_AddFalseToObject(reply, "ok");
    reply_string(reply, "error", message.data);
    char *line = cJSON_PrintUnformatted(reply);
    cJSON_Delete(reply);
    text_free(&message);
    return line;
}

static void send_reply(Script *script, const cJSON *reply, const Error *error) {
    char *line = error->count ? print_failure(error) : cJSON_PrintUnformatted(reply);
    // Nobody is listening any more, so there is no point in going on.
    if (fprintf(script->replies, "%s\n", line) < 0 || fflush(script->replies) != 0) {
        script->reply_errno = errno;
        script->ended = true;
    }
    cJSON_free(line);
}

static void note_failure(Script *script, const char *what, const Error *cause) {
    fail_at(&script->failure, script->name, script->line, "%s", what);
    error_merge(&script->failure, cause);
}

// Every line of a replay worked the first time, so after one that fails the particles are others.
static void stop_replay(Session *session, const Error *cause) {
    if (interrupted) return;
    Script *script = &session->script;
    note_failure(script, "the replay stops here, since it would not make the take's particles",
                 cause);
    script->is_cut_short = script->ended = session->quit = true;
}

// Whether the first argument of the command is a file that it writes.
static bool writes_file(const Strings *words) {
    const Command *command = words->count ? command_find(command_name(words), &(Error){0}) : NULL;
    return command && command->traits & COMMAND_WRITES;
}

static bool read_words(Script *script, Text *line, Strings *words, Error *error) {
    bool overlong = script->overlong;
    script->overlong = false;
    if (overlong) return fail(error, "a command is limited to %d bytes", LONGEST_LINE);
    if (!file_check_text(script->name, line, error)) return false;
    return command_parse_line(line->data, words, error);
}

static bool show_line(Session *session, const char *line, Strings *words, Error *error) {
    services_with (service, before_line)
        if (!service->before_line(session, line, words, error)) return false;
    return true;
}

static void serve_line(Session *session, Text *line, bool wait) {
    Script *script = &session->script;
    Strings words = {0};
    Error error = {0};
    bool parsed = read_words(script, line, &words, &error);
    bool is_comment = parsed && !words.count;
    bool ok = parsed && show_line(session, line->data, &words, &error);
    if (is_comment && ok) return;

    cJSON *reply = cJSON_CreateObject();
    cJSON_AddTrueToObject(reply, "ok");
    if (ok && wait) session_poll(session, true);
    if (ok) command_run(session, &words, reply, &error);

    if (error.count && script->is_replay)
        stop_replay(session, &error);
    else if (error.count && script->is_file && writes_file(&words))
        note_failure(script, "this line's file was not written", &error);
    else if (parsed && error.problems[0].line && session->layer->fault.count)
        messages_error(&session->messages, &error); // A fault is for the person too.
    if (words.count && !strcasecmp(command_name(&words), "step"))
        script->failed_step_line = error.count ? script->line : 0;
    if (!is_comment) send_reply(script, reply, &error);
    cJSON_Delete(reply);
    strings_free(&words);
}

static bool take_line(Script *script, Text *line) {
    const char *start = text_string(&script->unread) + script->taken;
    size_t left = script->unread.length - script->taken, length = 0;
    while (length < left && start[length] != '\n' && start[length] != '\r') length++;
    if (length == left && !(script->at_end && (left || script->overlong))) return false;
    text_add_bytes(line, start, length);
    script->taken += MIN(length + 1, left);
    script->line = script->lines_ended + 1;
    if (length < left && start[length] == '\n') script->lines_ended++;
    return true;
}

static void read_more(Script *script, double seconds) {
    Text rest = {0};
    size_t left = script->unread.length - script->taken;
    script->overlong |= left > (script->is_replay ? LONGEST_REPLAYED_LINE : LONGEST_LINE);
    text_add_bytes(&rest, text_string(&script->unread) + script->taken,
                   script->overlong ? 0 : left);
    text_free(&script->unread);
    script->unread = rest;
    script->taken = 0;
    if (poll(&(struct pollfd){.fd = script->input, .events = POLLIN}, 1, (int)(1e3 * seconds)) <= 0)
        return;
    char block[65536];
    ssize_t got = read(script->input, block, sizeof block);
    if (got > 0) text_add_bytes(&script->unread, block, (size_t)got);
    script->at_end = got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN);
}

static bool receive(Session *session) {
    bool received = false;
    services_with (service, receive)
        if (service->receive(session)) received = true;
    return received;
}

bool script_serve(Session *session, double seconds, bool wait) {
    Script *script = &session->script;
    bool served = receive(session);
    if (script->input < 0 || script->ended) {
        if (!served && seconds > 0) clock_sleep(seconds);
        return served;
    }
    Text line = {0};
    bool has_line = take_line(script, &line);
    if (!has_line && !script->at_end) {
        read_more(script, served ? 0 : seconds);
        has_line = take_line(script, &line);
    }
    // The window gets a turn now and then, however much is waiting.
    for (double start = clock_seconds(); has_line; served = true) {
        receive(session);
        serve_line(session, &line, wait);
        line.length = 0;
        has_line = !session->quit && !interrupted && !script->ended &&
                   clock_seconds() - start < 0.05 && take_line(script, &line);
    }
    script->ended |= script->at_end && script->taken == script->unread.length;
    text_free(&line);
    return served;
}
