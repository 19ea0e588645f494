#include "lib/process.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

static void choose_signals(const ProcessOptions *options, posix_spawnattr_t *attributes) {
    sigset_t signals;
    switch (options->signals) {
    case SIGNALS_AS_USUAL:
        sigfillset(&signals);
        posix_spawnattr_setsigdefault(attributes, &signals);
        posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGDEF);
        break;
    case SIGNALS_NOT_FROM_TERMINAL:
        posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETPGROUP);
        break;
    case SIGNALS_BLOCKED:
        // They are blocked rather than ignored, since a program may set handlers of its own.
        sigemptyset(&signals);
        sigaddset(&signals, SIGHUP);
        sigaddset(&signals, SIGINT);
        sigaddset(&signals, SIGTERM);
        posix_spawnattr_setsigmask(attributes, &signals);
        posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
        break;
    }
}

int process_start(const ProcessOptions *options, pid_t *process) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int theirs = 0; theirs < (int)options->descriptor_count; theirs++) {
        int ours = options->descriptors[theirs];
        if (ours == PROCESS_NULL)
            posix_spawn_file_actions_addopen(&files, theirs, "/dev/null", O_RDWR, 0);
        if (ours >= 0) posix_spawn_file_actions_adddup2(&files, ours, theirs);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    choose_signals(options, &attributes);
    int failure =
        posix_spawnp(process, options->program, &files, &attributes, options->arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}
