// The binaries of programs that have compiled before, kept on disk under XDG_CACHE_HOME. It only
// saves time: an entry that is missing, damaged or from another driver is passed over.
#pragma once

#include "gpu/program.h"

// Until this is called with a context current, nothing is found or kept.
void program_cache_open(void);
void program_cache_close(void);

// Gives the program its key, from the sources as for program_start_here, and loads it if it is
// there.
bool program_cache_load(Program *program, const char *source, const char *fragment);
// For a program that has just linked. Only one that program_cache_load missed is kept.
void program_cache_keep(const Program *program);
// Makes program_cache_keep pass over it.
void program_cache_leave_out(Program *program);
