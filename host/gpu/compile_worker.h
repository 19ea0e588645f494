// The process that compiles for the queue: motes itself, started again with a context on the same
// GPU. It says MESSAGE_READY once, and then answers each MESSAGE_SOURCE in order.
#pragma once

#include "gpu/channel.h"
#include "gpu/context.h"

#include <sys/types.h>

enum {
    MESSAGE_READY,
    MESSAGE_SOURCE,  // The body is a compute shader.
    MESSAGE_BINARY,  // `detail` is the format. The body is empty if the driver has no binaries.
    MESSAGE_FAILURE, // The body is the log.
};

typedef struct {
    pid_t process; // 0 if there is none.
    Channel channel;
} Worker;

bool worker_start(Worker *worker, const Gpu *gpu);
// Whether it holds over a quarter of the machine's memory.
bool worker_is_too_large(const Worker *worker);
// Kills it, and returns how it ended, as waitpid gives it.
int worker_stop(Worker *worker);
