#include <motes/plugin.h>

static const motes_param params[] = {
    {.name = "wave_count", .group = "Waves"}, {.name = "steepness", .group = "Waves"},
    {.name = "amplitude", .group = "Waves"},  {.name = "wavelength", .group = "Waves"},
    {.name = "speed", .group = "Waves"},      {.name = "direction", .group = "Waves"},
    {.name = "phase", .group = "Waves"},
};

MOTES_PLUGIN(.name = "waves", .description = "A sheet of water, as a sum of travelling waves",
             .shader_file = "waves.comp", .count = 2097152, .software_count = 40000,
             .camera_position = {0.5F, 1.4F, 4.0F}, .camera_target = {0, -0.3F, 0.6F},
             MOTES_PARAMS(params));
