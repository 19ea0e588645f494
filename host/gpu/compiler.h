// The queue that compiles every program: program_start, program_ready, program_finish and
// program_destroy are its front. It uses this process's driver, in the background if that can. With
// Mesa, a run that can be edited hands the work to a worker process, so that a compiler that is
// slow, crashes or eats memory costs the run nothing, and can be cancelled.
#pragma once

#include "gpu/context.h"

// Call this often in a run that can be edited. A run that never calls it starts no worker, nor
// does one that compiles nothing after the first call.
void compiler_poll(const Gpu *gpu);
// Starts the worker now, so that the next program need not wait for that.
void compiler_expect_work(void);
// Ends the worker. gpu_destroy calls it, when every program has been destroyed.
void compiler_stop(void);

// How many programs have been started, from source or from a cache.
uint64_t compiler_started_count(void);
// The GL objects of the programs that are kept, though no shader has them now.
int compiler_unused_objects(void);
// The longest that a run may stand still for a compile, in seconds: 30, or MOTES_COMPILE_SECONDS.
double compiler_patience(void);

// If these are the arguments with which the queue starts its worker, does the worker's job until
// motes ends, and returns true.
bool compiler_serve(int count, char **arguments);
