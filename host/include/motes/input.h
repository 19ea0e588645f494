/* The whole interface between motes and an input: a plugin that brings in controls, commands,
 * sound or pictures from a device or another program. It compiles as C99 and as C++.
 *
 * An input is a shared object that links against nothing of motes' and exports one constant:
 *
 *     #include <motes/input.h>
 *
 *     MOTES_INPUT(.description = "A pedal", .open = open_pedal, .poll = poll_pedal);
 *
 * motes finds it by its file name: `--input pedal:ARGUMENT` opens inputs/pedal.so, in any plugin
 * folder. Nothing but the user opens an input: a scene or a snapshot cannot. It is loaded once,
 * so start motes again after rebuilding it.
 *
 * Hooks are optional, and run on the main thread, between steps. Call the host only from there: a
 * thread of your own should leave what it receives for `poll`. A hook that crashes, exits or takes
 * 10 seconds ends the input, and the run goes on. What the plugin passes is copied during the call.
 * Structs record their size and only grow at the end, so an input runs in every later motes. */
#ifndef MOTES_INPUT_H
#define MOTES_INPUT_H

#include <stdint.h>

#define MOTES_INPUT_ABI_VERSION 1

enum {
    /* `learn` passes over this movement. It is for what moves by itself, or along with another. */
    MOTES_CONTROL_NO_LEARN = 1,
    /* A pad or a key: any position above 0 is a press, which some step sees unless the run is
       paused. */
    MOTES_CONTROL_IS_PAD = 2
};

/* What `list` can list. */
enum { MOTES_LIST_PARAMETERS = 0, MOTES_LIST_SETTINGS = 1, MOTES_LIST_BOUND_CONTROLS = 2 };

enum { MOTES_INPUT_RATE = 48000 }; /* Samples in a second. */

/* One opened input. Owned by the host, and valid until `close` returns. */
typedef struct motes_input_host motes_input_host;
struct motes_input_host {
    uint32_t size;
    void *state; /* The plugin's own, and null at first. Free it in `close`. */

    /* Controls and commands take effect, in order, when the hook has returned. */

    /* Moves a control to a position from 0 to 1, or to as many as 16, as an XY pad has two. Users
     * bind to the control "left" of the input "pedal" with `bind speed pedal:left`. A name of
     * MIDI's or OSC's, such as "cc:1:21" or "osc:/a", stands as it is. Spaces become `_`. Returns
     * whether anything follows the control, or is about to learn it. */
    int (*control)(motes_input_host *host, const char *name, const double *positions,
                   uint32_t count, uint32_t flags);
    /* Gives a command, as words that end with null: {"set", "speed", "2", NULL}. Of many values
     * that are set for one name between two steps, only the last counts. A value may be a colour as
     * a screen shows it, "#rrggbbaa". A command that fails is reported to the user. */
    void (*command)(motes_input_host *host, const char *const *words);
    /* With MOTES_INPUT_GIVES_SOUND: the samples that have arrived, in one channel. */
    void (*sound)(motes_input_host *host, const int16_t *samples, uint32_t count);
    /* Shows the user one line. */
    void (*say)(motes_input_host *host, const char *message);
    /* Reports an error, and returns 0. Only in `open` does it end anything. */
    int (*fail)(motes_input_host *host, const char *message);
    /* The name at `index` in one of the run's lists, valid until the hook returns. Null past the
     * end, and while nothing is running. */
    const char *(*list)(motes_input_host *host, uint32_t list, uint32_t index);
    /* With MOTES_INPUT_GIVES_PICTURES: the newest frame, whose size may differ from the last one's.
     * A pixel is four bytes: sRGB red, green and blue, and straight alpha. The bottom row comes
     * first, and rows have no padding. */
    void (*picture)(motes_input_host *host, const uint8_t *pixels, uint32_t width, uint32_t height);
};

enum {
    /* The run listens to this input, as it would to a microphone. */
    MOTES_INPUT_GIVES_SOUND = 1,
    /* Others than the user can send to it. So the host takes only set, unset, use, preset, pause,
     * resume and reset from it, and none that names a file or opens a device. */
    MOTES_INPUT_IS_REMOTE = 2,
    /* The user gives NAME or NAME:ARGUMENT as the value of a picture parameter. The input is open
     * for as long as some parameter has that value, and only its pictures and messages are taken.
     */
    MOTES_INPUT_GIVES_PICTURES = 4
};

/* Owned by the plugin. Null or zero means "not given". C++ wants the members in this order. */
typedef struct motes_input_info {
    uint32_t abi_version, size; /* MOTES_INPUT fills these in. */

    const char *description; /* One line. */
    const char *argument;    /* What may follow the colon, for `motes list`: "PORT". */
    uint32_t traits;         /* MOTES_INPUT_... */

    /* `argument` is empty if the user gave none. Returns 1, or 0 after `fail`, and motes then does
     * not start. A device that is only unplugged is better waited for. */
    int (*open)(motes_input_host *host, const char *argument);
    /* Called many times a second. Hands over what has arrived, and never waits. Returns 1 to be
     * called again as soon as that has taken effect, and otherwise 0. */
    int (*poll)(motes_input_host *host);
    /* Comes last, even after `open` has failed, unless a hook has crashed. */
    void (*close)(motes_input_host *host);
} motes_input_info;

/* As in motes/plugin.h. */
#ifndef MOTES_DEFINE
#ifdef __cplusplus
#define MOTES_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define MOTES_EXPORT __attribute__((visibility("default")))
#endif
#define MOTES_DEFINE(...)                                                                          \
    _Pragma("GCC diagnostic push")                                                                 \
        _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                         \
            MOTES_EXPORT __VA_ARGS__;                                                              \
    _Pragma("GCC diagnostic pop") struct motes_takes_a_semicolon
#endif

#define MOTES_INPUT(...)                                                                           \
    MOTES_DEFINE(const motes_input_info motes_input = {.abi_version = MOTES_INPUT_ABI_VERSION,     \
                                                       .size = sizeof(motes_input_info),           \
                                                       __VA_ARGS__})

#endif
