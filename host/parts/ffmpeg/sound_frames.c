#include "parts/ffmpeg/sound_frames.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

int sound_scratch_file(Error *error) {
    // /tmp is often in memory, so it comes last.
    const char *folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!folders[i]) continue;
        char *path = path_join(folders[i], "motes-sound-XXXXXX");
        int descriptor = mkostemp(path, O_CLOEXEC);
        if (descriptor >= 0) unlink(path);
        free(path);
        if (descriptor >= 0) return descriptor;
    }
    fail(error, "cannot make a temporary file for sound: %s; set TMPDIR", strerror(errno));
    return -1;
}
