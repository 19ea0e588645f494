// The C half of a behaviour. Rebuild it while motes runs, and the particles carry on.
// motes/plugin.h describes the other hooks, the parameter table and the data block.
#include <motes/plugin.h>

static void markers(motes_host *host) {
    static const float white[] = {1, 1, 1};
    if (host->pointer_down) host->mark(host, host->pointer, 0.05F, white);
}

MOTES_PLUGIN(.name = "@NAME@", .description = "A new behaviour", .shader_file = "@NAME@.comp",
             .markers = markers);
