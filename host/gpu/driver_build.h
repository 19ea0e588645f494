// Compiling and linking by this process's own driver. Only the compile queue, its worker and its
// cache use it.
#pragma once

#include "gpu/program.h"

// Both ways of starting give `program` a GL name. The sources are as for program_start_here.
void driver_build_start(Program *program, const char *source, const char *fragment);
// False, and nothing is changed, if the driver does not accept the binary.
bool driver_build_load(Program *program, GLenum format, const Text *binary);
// Appends a linked program's binary, if the driver has those, and returns its format.
GLenum driver_build_save(const Program *program, Text *binary);
// A driver that cannot compile in the background says yes.
bool driver_build_is_done(const Program *program);
// Waits, and then sets the program's `failure` or its `group_size`.
void driver_build_finish(Program *program);
// Deletes the GL objects and the failure.
void driver_build_free(Program *program);
