#include <motes/plugin.h>

MOTES_PLUGIN(.name = "newtonian", .description = "Free flight in a box, with gravity and bouncing",
             .shader_file = "newtonian.comp", .count = 2097152,
             .camera_position = {2.9F, 1.7F, 4.0F}, .camera_target = {0, -0.15F, 0});
