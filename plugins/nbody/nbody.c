#include <motes/plugin.h>

static const motes_param params[] = {
    {.name = "discs", .group = "At a reset"},       {.name = "size", .group = "At a reset"},
    {.name = "start_speed", .group = "At a reset"}, {.name = "miss", .group = "At a reset"},
    {.name = "tilts", .group = "At a reset"},
};

MOTES_PLUGIN(.name = "nbody",
             .description = "Colliding galaxies, where every star pulls every other",
             .shader_file = "nbody.comp", .count = 2097152, .software_count = 1536,
             .camera_position = {0, 3.3F, 3.3F},
             .settings = "simulation.speed = 0.5\n"
                         "render.exposure = 0.6\n",
             MOTES_PARAMS(params));
