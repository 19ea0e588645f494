#include "cli/ending.h"

#include "base/interrupt.h"
#include "base/new_file.h"
#include "lib/clock.h"

#include <SDL_syswm.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <unistd.h>

// A closing terminal, a logout and `timeout` each send two signals at once, and mean one request.
// Such a pair sets a deadline instead of ending the process.
static const double SAME_REQUEST_SECONDS = 0.1;
enum { DEADLINE_SECONDS = 30 };

static void end_at_once(int number) {
    file_remove_unfinished(); // NOLINT(bugprone-signal-handler,cert-sig30-c): it only unlinks.
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number) {
    static _Atomic double first_at;
    double now = clock_seconds(), first = 0;
    interrupted = 1;
    if (atomic_compare_exchange_strong(&first_at, &first, now)) return;
    if (now - first >= SAME_REQUEST_SECONDS) {
        end_at_once(number);
    } else {
        signal(SIGALRM, end_at_once);
        alarm(DEADLINE_SECONDS);
    }
}

void ending_catch_signals(void) {
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    if (signal(SIGHUP, on_signal) == SIG_IGN) signal(SIGHUP, SIG_IGN); // As under nohup.
}

static bool display_is_lost;

bool ending_display_is_lost(void) {
    return display_is_lost;
}

#ifdef SDL_VIDEO_DRIVER_X11
static int on_lost_display(Display *display) {
    (void)display;
    display_is_lost = true;
    interrupted = 1;
    return 0;
}

static void do_not_exit(Display *display, void *unused) {
    (void)display, (void)unused;
}

// SDL loads Xlib only if it uses it. On Wayland, it sends a quit event by itself.
void ending_watch_display(const Gpu *gpu) {
    SDL_SysWMinfo info = {0};
    SDL_VERSION(&info.version);
    if (!SDL_GetWindowWMInfo(gpu->window, &info) || info.subsystem != SDL_SYSWM_X11) return;
    void *xlib = dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD);
    if (!xlib) return;
    XIOErrorHandler (*set_handler)(XIOErrorHandler) = dlsym(xlib, "XSetIOErrorHandler");
    void (*set_exit)(Display *, void (*)(Display *, void *), void *) =
        dlsym(xlib, "XSetIOErrorExitHandler");
    if (set_handler && set_exit) {
        set_handler(on_lost_display);
        set_exit(info.info.x11.display, do_not_exit, NULL);
    }
    dlclose(xlib);
}
#else
void ending_watch_display(const Gpu *gpu) {
    (void)gpu;
}
#endif
