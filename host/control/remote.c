#include "control/remote.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "control/command_words.h"
#include "control/commands.h"
#include "control/reply.h"
#include "parts/journal/replay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_LINE = 1 << 20, MOST_MESSAGES = 4096 };

bool remote_open(Remote *remote, const char *commands, const char *osc, Messages *messages,
                 Error *error) {
    *remote = (Remote){.input = -1, .name = string_is(commands, "-") ? "standard input" : commands};
    if (osc && !(remote->osc = osc_open(osc, error))) return false;
    if (osc)
        fprintf(messages->stream, "motes: listening for OSC on port %d\n", osc_port(remote->osc));
    if (!commands) return true;
    remote->input = string_is(commands, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                             : open(commands, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (remote->input < 0 || fstat(remote->input, &status) != 0)
        return fail_at(error, remote->name, 0, "cannot read it: %s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return fail_at(error, commands, 0, "cannot read it: it is a directory");
    remote->is_script = S_ISREG(status.st_mode) || !string_is(commands, "-");
    remote->replies = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return remote->replies || fail(error, "cannot write replies: %s", strerror(errno));
}

void remote_open_midi(Remote *remote, const char *wanted, Messages *messages) {
    Error error = {0};
    if (wanted) remote->midi = midi_open(wanted, messages, &error);
    messages_error(messages, &error);
}

void remote_close(Remote *remote) {
    midi_close(remote->midi);
    if (remote->input >= 0) close(remote->input);
    if (remote->replies) fclose(remote->replies);
    text_free(&remote->unread);
    osc_close(remote->osc);
}

// Takes over the reply's members.
static void send_reply(Remote *remote, cJSON *reply, const Error *error) {
    if (error->count) {
        Text message = {0};
        error_describe(error, &message);
        cJSON_Delete(reply);
        reply = cJSON_CreateObject();
        cJSON_AddFalseToObject(reply, "ok");
        reply_string(reply, "error", message.data);
        text_free(&message);
    }
    char *line = cJSON_PrintUnformatted(reply);
    // Nobody is listening any more, so there is no point in going on.
    if (fprintf(remote->replies, "%s\n", line) < 0 || fflush(remote->replies) != 0) {
        remote->reply_errno = errno;
        remote->ended = true;
    }
    cJSON_free(line);
    cJSON_Delete(reply);
}

static void note_failure(Remote *remote, const char *what, const Error *cause) {
    fail_at(&remote->failure, remote->name, remote->line, "%s", what);
    error_merge(&remote->failure, cause);
}

// Every line of a journal worked in the take, so after one that fails the particles are others.
static void stop_replay(Remote *remote, Controls *controls, const Error *cause) {
    if (interrupted) return;
    note_failure(remote, "the replay stops here, since it would not make the take's particles",
                 cause);
    remote->is_cut_short = remote->ended = controls->quit = true;
}

static bool writes_file(const Strings *words) {
    const char *command = words->count ? words->items[0] : "";
    return !strcasecmp(command, "save") || !strcasecmp(command, "record");
}

static void run_comment(Remote *remote, Controls *controls, const char *line) {
    Error error = {0};
    if (string_is(line, JOURNAL_HEADING)) {
        remote->is_replay = true;
        replay_begin(controls);
    }
    if (remote->is_replay && !replay_note(controls, line, remote->start, &error))
        stop_replay(remote, controls, &error);
}

static void run_line(Remote *remote, Controls *controls, Text *line, bool wait) {
    Strings words = {0};
    Error error = {0};
    if (remote->overlong) fail(&error, "a command is limited to %d bytes", LONGEST_LINE);
    remote->overlong = false;
    bool parsed = !error.count && file_check_text(remote->name, line, &error) &&
                  command_parse_line(line->data, &words, &error);
    if (parsed && !words.count) {
        run_comment(remote, controls, line->data);
        return;
    }
    for (size_t i = 1; remote->is_replay && i < words.count; i++)
        if (number_zero_tiny_items(words.items[i]))
            messages_notice(controls->run->messages,
                            "%s:%d: a number is too small for a float, and is taken as 0",
                            remote->name, remote->line);
    cJSON *reply = cJSON_CreateObject();
    cJSON_AddTrueToObject(reply, "ok");
    if (parsed && wait) controls_poll(controls, true);
    if (parsed && !(remote->is_replay && replay_skips(controls->run, &words)))
        command_run(controls, &words, reply, &error);
    if (error.count && remote->is_replay)
        stop_replay(remote, controls, &error);
    else if (error.count && remote->is_script && writes_file(&words))
        note_failure(remote, "this line's file was not written", &error);
    else if (parsed && error.problems[0].line && controls->run->fault.count)
        messages_error(controls->run->messages, &error); // A fault is for the person too.
    if (words.count && !strcasecmp(words.items[0], "step"))
        remote->failed_step_line = error.count ? remote->line : 0;
    send_reply(remote, reply, &error);
    strings_free(&words);
}

static bool take_line(Remote *remote, Text *line) {
    const char *start = text_string(&remote->unread) + remote->taken;
    size_t left = remote->unread.length - remote->taken, length = 0;
    while (length < left && start[length] != '\n' && start[length] != '\r') length++;
    if (length == left && !(remote->at_end && (left || remote->overlong))) return false;
    text_add_bytes(line, start, length);
    remote->taken += MIN(length + 1, left);
    remote->line = remote->lines_ended + 1;
    if (length < left && start[length] == '\n') remote->lines_ended++;
    return true;
}

static void read_more(Remote *remote, double seconds) {
    Text rest = {0};
    size_t left = remote->unread.length - remote->taken;
    remote->overlong |= left > LONGEST_LINE;
    text_add_bytes(&rest, text_string(&remote->unread) + remote->taken,
                   remote->overlong ? 0 : left);
    text_free(&remote->unread);
    remote->unread = rest;
    remote->taken = 0;
    if (poll(&(struct pollfd){.fd = remote->input, .events = POLLIN}, 1, (int)(1e3 * seconds)) <= 0)
        return;
    char block[65536];
    ssize_t got = read(remote->input, block, sizeof block);
    if (got > 0) text_add_bytes(&remote->unread, block, (size_t)got);
    remote->at_end = got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN);
}

static bool serve_controllers(Remote *remote, Controls *controls) {
    if (!remote->osc && !remote->midi) return false;
    int osc_count = 0, midi_count = 0;
    Error error = {0};
    for (OscMessage message;
         remote->osc && osc_count < MOST_MESSAGES && osc_next(remote->osc, &message, &error);
         osc_count++) {
        controllers_take_osc(controls, &message, &error);
        osc_message_free(&message);
        error.count = 0;
    }
    for (MidiMessage message;
         remote->midi && midi_count < MOST_MESSAGES && midi_next(remote->midi, &message);
         midi_count++)
        controllers_take_midi(controls, &message);
    return osc_count || midi_count;
}

bool remote_serve(Remote *remote, Controls *controls, double seconds, bool wait) {
    bool served = serve_controllers(remote, controls);
    if (remote->input < 0 || remote->ended) {
        if (!served && seconds > 0) clock_sleep(seconds);
        return served;
    }
    Text line = {0};
    bool has_line = take_line(remote, &line);
    if (!has_line && !remote->at_end) {
        read_more(remote, served ? 0 : seconds);
        has_line = take_line(remote, &line);
    }
    // The window gets a turn now and then, however much is waiting.
    for (double start = clock_seconds(); has_line; served = true) {
        serve_controllers(remote, controls);
        controllers_flush(controls);
        run_line(remote, controls, &line, wait);
        line.length = 0;
        has_line = !controls->quit && !interrupted && !remote->ended &&
                   clock_seconds() - start < 0.05 && take_line(remote, &line);
    }
    remote->ended |= remote->at_end && remote->taken == remote->unread.length;
    text_free(&line);
    return served;
}
