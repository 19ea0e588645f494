#include "control/throttle.h"

#include "lib/clock.h"

static const double JOB_SECONDS = 0.05;
enum { MOST_STEPS = 256 };

void throttle_restart(Throttle *throttle) {
    throttle->limit = 1;
    throttle->earlier_steps = 0;
}

void throttle_count_step(Throttle *throttle) {
    if (++throttle->steps < throttle->limit) return;
    GLsync sent = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    if (throttle->earlier) glClientWaitSync(throttle->earlier, 0, UINT64_MAX);
    glDeleteSync(throttle->earlier);
    readback_check_loss();
    double now = clock_seconds(), seconds = MAX(now - throttle->since, 1e-9);
    double most = MIN(JOB_SECONDS / seconds, 4) * throttle->earlier_steps;
    *throttle = (Throttle){.earlier = sent,
                           .earlier_steps = throttle->steps,
                           .limit = (uint32_t)CLAMP(most, 1, MOST_STEPS),
                           .since = now};
}

void throttle_free(Throttle *throttle) {
    glDeleteSync(throttle->earlier);
    *throttle = (Throttle){0};
}
