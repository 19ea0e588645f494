// A session: the GPU, the camera, the clock, the window, the files that are written, and its
// layers. Commands, services and the two loops in cli/ act on it.
#pragma once

#include "control/options.h"
#include "control/outputs.h"
#include "control/progress.h"
#include "control/script.h"
#include "control/throttle.h"
#include "run/reload.h"

struct Session {
    Options *options; // Borrowed.
    Messages messages;
    Shared shared; // What its layers borrow.
    Layer *layer;  // The main one, which has the others. Null until session_open.
    Pictures pictures;
    Script script;
    Outputs outputs;
    Progress progress;
    Throttle throttle;
    void **states; // One for each service.
    // The time for which values were last worked out. NaN makes session_follow do that again.
    double driven_time;
    bool is_as_asked;     // The options opened the first behaviour, rather than a later command.
    bool is_obeying_hook; // The command under way is a hook's.
    bool hook_has_paused; // So the steps that were asked for end early.
    bool is_trial;        // Hooks may neither write files nor end the run.
    char *chosen;         // The name of the layer that the keys and the panel act on, or null.
    bool has_failed_to_start, has_lost_gpu, quit;

    // Services set these.
    bool is_resumed;      // The run starts from a snapshot that the command line does not name.
    bool is_live;         // Input arrives in real time, so even a headless run keeps time.
    bool makes_video;     // Steps are drawn into a file, so they go on in a hidden window.
    const char *way_back; // What the user can do about it, should the particles be lost. Static.
};

// A session goes through these in order, and must stay where it is. If session_open is not
// reached or fails, skip to session_free.
void session_init(Session *session, Options *options, FILE *messages);
// Opens the script, and whatever else services take input from.
bool session_connect(Session *session, Error *error);
// Opens the GPU, and makes a layer with nothing running in it.
bool session_open(Session *session, Error *error);
// Once a behaviour is running: checks that the outputs can be written, and begins them.
bool session_start(Session *session, Error *error);
// Writes the final saves, or for a run that is not `complete` a snapshot beside them.
bool session_stop(Session *session, bool complete, Error *error);
// Finishes the files that are under way. Fails too if any has failed since the start.
bool session_close(Session *session, Error *error);
void session_free(Session *session);

// The layer that the keys and the panel act on.
Layer *session_chosen(const Session *session);
// The state of one of the services.
void *session_state(const Session *session, const Service *service);

// Takes steps and writes what is due after each, stopping early at Ctrl-C. A failure becomes the
// run's fault, and the steps before it stand. The steps go on past a file that cannot be written,
// as outputs.h says. `wait` is as for layer_check.
bool session_advance(Session *session, uint64_t steps, bool wait, Error *error);
// Waits for the steps under way, and reports a fault in them. Every command comes after this, so
// what becomes of a run does not depend on how late the GPU tells of a fault.
void session_check(Session *session);
// Runs the commands that the hooks of any layer have queued.
void session_obey_hooks(Session *session);
// Brings services and driven values up to date with the time and the settings.
void session_follow(Session *session);
// Reloads files that have been saved. `wait` is as for reloader_poll.
void session_poll(Session *session, bool wait);
// Reloads the behaviour even if no file has changed.
bool session_reload(Session *session, Layer *layer, Error *error);
// Goes on in another copy of the behaviour.
bool session_move(Session *session, Layer *layer, const char *path, Error *error);
// Tells the services of a change, as the command that makes it.
void session_announce(Session *session, const char *command, const Strings *arguments);
// Fails, with the step that was reached.
bool session_fail_interrupted(const Session *session, Error *error);
