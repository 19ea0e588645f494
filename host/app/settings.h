// The keys of a scene that are not a behaviour's parameters, as one table of Params. Their
// suggested layer holds what the plugin, the config files and the scene say.
#pragma once

#include "behaviour/behaviour.h"
#include "render/look.h"
#include "sim/sim.h"

Params settings_create(void);
double settings_number(const Params *settings, const char *name);
// Whether a name is a setting's. If it is a parameter's, any "parameters." is taken off.
bool settings_route(const char **name);
// Fails, with the full name, if `name` is no parameter but is a setting that lacks its section.
bool settings_check_section(const Behaviour *behaviour, const char *name, Error *error);
// Adds the keys of a scene or config file, apart from those that are not settings.
bool settings_suggest(Params *settings, const Pairs *keys, const char *file, Error *error);
// A behaviour's default count on a real GPU.
uint32_t settings_usual_count(const Behaviour *behaviour);
// Adds a behaviour's own defaults.
bool settings_suggest_behaviour(Params *settings, const Behaviour *behaviour, Error *error);
// Makes the value the user's choice, so that no new default moves it.
void settings_pin(Params *settings, const char *name);

// `width` and `height` are 0 for the size of saved pictures.
Look settings_look(const Params *settings, uint32_t width, uint32_t height);
// Sets all but the pointer.
void settings_inputs(const Params *settings, uint32_t count, Inputs *inputs);
