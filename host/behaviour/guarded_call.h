// Calls a plugin's code so that the host outlives code that crashes, exits or never returns. Only
// one such call may be under way at a time.
#pragma once

#include "lib/text.h"

typedef enum { CALL_RETURNED, CALL_CRASHED, CALL_EXITED, CALL_GIVEN_UP } CallEnd;

typedef struct {
    void (*run)(void *context);
    // Asked on another thread several times a second while `run` lasts. False gives it up.
    bool (*keep_waiting)(void *context, double seconds);
    void *context;
    // The threads that it starts are guarded too, and are stopped if a call such as this fails.
    bool adopts_threads;
    bool times_only_stalls; // The seconds start again whenever it has called guarded_call_host.
    int signal;             // Set if it crashed.
    double seconds;         // Set if it was given up.
} GuardedCall;

// If the code has left the heap unusable, this sets `interrupted`, so that motes saves and exits.
CallEnd guarded_call(GuardedCall *call);
// The seconds that a call may take: those of MOTES_HOOK_SECONDS, or else the usual.
double guarded_call_limit(double usual);
// Appends how a call that did not return has ended, such as "crashed (Aborted)".
void guarded_call_describe(const GuardedCall *call, CallEnd end, Text *out);
// From inside a call, on any of the plugin's threads: runs some of the host's own code, one thread
// at a time, and never gives the call up in the middle of it.
void guarded_call_host(void (*function)(void *), void *argument);

// While this is on, threads that the calling thread starts count as a plugin's.
void plugin_threads_adopt(bool on);
// Whether any thread that a plugin started is alive, or any code was stopped. Unloading is then
// unsafe.
bool plugin_threads_remain(void);
// Whether a plugin's code has been stopped where it stood. It may hold locks of the C library for
// ever.
bool plugin_code_was_stopped(void);
