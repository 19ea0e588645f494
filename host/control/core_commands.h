// The functions of the core's commands, for the table in commands.c.
#pragma once

#include "control/commands.h"

// actions.c: the commands that change something.
bool command_step(const Call *call);
bool command_pause(const Call *call);
bool command_resume(const Call *call);
bool command_quit(const Call *call);
bool command_reset(const Call *call);
bool command_rewind(const Call *call);
bool command_undo(const Call *call);
bool command_redo(const Call *call);
bool command_set(const Call *call);
bool command_use(const Call *call);
bool command_preset(const Call *call);
bool command_count(const Call *call);
bool command_reload(const Call *call);
bool command_copy(const Call *call);
bool command_pointer(const Call *call);
bool command_key(const Call *call);
bool command_save(const Call *call);
bool command_load(const Call *call);
bool command_watch(const Call *call);
bool command_pick(const Call *call);
bool command_frame(const Call *call);

// layer_commands.c
bool command_switch(const Call *call);
bool command_layer(const Call *call);
bool command_in(const Call *call);

// queries.c: those whose point is their reply.
bool command_get(const Call *call);
bool command_status(const Call *call);
bool command_stats(const Call *call);
bool command_inspect(const Call *call);
bool command_time(const Call *call);
bool command_resources(const Call *call);
