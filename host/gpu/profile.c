#include "gpu/profile.h"

#include "lib/clock.h"

void profile_begin(Profile *profile, const Gpu *gpu) {
    if (profile->count) return;
    if (!profile->queries[0]) glGenQueries(PROFILE_MAX_MARKS, profile->queries);
    profile->by_clock = gpu->software;
    profile->recording = true;
}

void profile_mark(Profile *profile, Work work) {
    // The last place is kept for the mark that ends the recording.
    if (!profile->recording || profile->count + (work != WORK_NONE) >= PROFILE_MAX_MARKS) return;
    if (profile->by_clock) {
        glFinish();
        profile->clocks[profile->count] = clock_seconds();
    } else {
        glQueryCounter(profile->queries[profile->count], GL_TIMESTAMP);
    }
    profile->works[profile->count++] = work;
}

void profile_end(Profile *profile) {
    profile_mark(profile, WORK_NONE);
    profile->recording = false;
}

bool profile_collect(Profile *profile, double milliseconds[WORK_NONE]) {
    if (profile->recording || !profile->count) return false;
    if (!profile->by_clock) {
        GLuint64 value = 0;
        glGetQueryObjectui64v(profile->queries[profile->count - 1], GL_QUERY_RESULT_AVAILABLE,
                              &value);
        if (!value) return false;
        GLuint64 start = 0;
        glGetQueryObjectui64v(profile->queries[0], GL_QUERY_RESULT, &start);
        for (uint32_t i = 0; i < profile->count; i++) {
            glGetQueryObjectui64v(profile->queries[i], GL_QUERY_RESULT, &value);
            profile->clocks[i] = 1e-9 * (double)(value - start);
        }
    }
    for (int work = 0; work < WORK_NONE; work++) milliseconds[work] = 0;
    for (uint32_t i = 0; i + 1 < profile->count; i++)
        if (profile->works[i] != WORK_NONE)
            milliseconds[profile->works[i]] += 1e3 * (profile->clocks[i + 1] - profile->clocks[i]);
    profile->count = 0;
    return true;
}

void profile_destroy(Profile *profile) {
    if (profile->queries[0]) glDeleteQueries(PROFILE_MAX_MARKS, profile->queries);
}
