// What belongs to a session and not to any one of its layers, each of which borrows it: the GPU and
// the window, the camera, the pace of the clock, the pointer, and what the user gave at start-up.
#pragma once

#include "base/messages.h"
#include "run/feed.h"
#include "run/settings.h"

typedef struct {
    float position[3];
    bool is_down;
} Pointer;

// The code that a replay gives the behaviours whose files have this name, less the extension.
typedef struct {
    char *name;
    Pairs code;
} ReplayedCode;

typedef struct {
    struct Layer *main; // Borrowed. It has the other layers.
    Device *device;
    Messages *messages;  // Borrowed.
    Pairs config, flags; // The config files' keys and the command line's, as of start-up.
    Pairs window_keys;   // The settings with which the window was opened.
    Feed feed;           // The values are borrowed.
    // Unless 0, passes and hooks see a projection of this shape, whatever the pictures' may be.
    float aspect;
    bool (*check_hook_command)(const char *line, Error *error); // As in HookSession.
    uint32_t reloads; // How many saves have been reloaded, in any layer.
    bool paused;
    bool is_replaying; // The commands are those of a take.
    ARRAY(ReplayedCode) replayed_code;
    bool told_of_software;

    // The values in force. The main layer's scene, keys, snapshots and `undo` can all give them,
    // so that layer carries its own, and hands them over whenever they change.
    Camera camera;
    double speed; // Simulated seconds in a second of playback.
    WindowSettings window;
    Pointer pointer;
} Shared;

// Reads the config files and opens the GPU. `target` and `flags` may be null, and are needed this
// early only for the window's settings. Close it even if this fails.
bool shared_open(Shared *shared, GpuOptions options, const char *target, const Pairs *flags,
                 Messages *messages, Error *error);
// Destroy the layers that borrow it first.
void shared_close(Shared *shared);
// Takes the camera, the speed and the window from a layer's settings.
void shared_follow(Shared *shared, const Settings *settings);

// Takes over the code, which stands in for that behaviour's files until shared_forget_code.
void shared_replay_code(Shared *shared, const char *name, Pairs code);
// What a replay has given the behaviour at that path, or null.
const Pairs *shared_replayed_code(const Shared *shared, const char *path);
void shared_forget_code(Shared *shared);
