// Marks the corners of the box.
#include <motes/plugin.h>

static void markers(motes_host *host) {
    static const float grey[] = {0.35F, 0.4F, 0.5F};
    double bounds[3] = {0};
    host->get(host, "bounds", bounds, 3);
    for (int corner = 0; corner < 8; corner++) {
        float at[3];
        for (int c = 0; c < 3; c++) at[c] = (float)(corner >> c & 1 ? bounds[c] : -bounds[c]);
        host->mark(host, at, 0.02F, grey);
    }
}

MOTES_PLUGIN(.name = "newtonian", .description = "Free flight in a box, with gravity and bouncing",
             .shader_file = "newtonian.comp", .count = 2097152,
             .camera_position = {2.6F, 1.6F, 3.7F}, .camera_target = {0.1F, -0.2F, 0},
             .settings = "render.exposure = 0.7\n", .markers = markers);
