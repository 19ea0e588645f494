// A failure of any kind ends in a jump back out of the plugin's code. A watchdog thread times the
// calls.
#include "behaviour/guarded_call.h"

#include "base/environment.h"
#include "base/heap.h"
#include "base/interrupt.h"
#include "lib/clock.h"
#include "lib/memory.h"

#include <dirent.h>
#include <execinfo.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

// A thread inherits its parent's name, which is how those that a plugin starts are recognised.
static const char THREAD_NAME[16] = "motes-plugin";
static const int CRASH_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
#define STOP_SIGNAL (SIGRTMIN + 4)
#define PROBE_SIGNAL (SIGRTMIN + 5)
static const double TICK_SECONDS = 0.1;
// A failure is one of these, or the signal of a crash.
enum { EXITED = -1, GIVEN_UP = -2 };

static pid_t host_process;
static _Atomic pid_t caller; // The thread that makes the call.
static struct sigaction old_actions[NSIG];
static sigjmp_buf *volatile escape; // Set while a call runs.
static _Thread_local volatile sig_atomic_t in_host_code;
static atomic_int failure, threads_stopped;
static sigjmp_buf *volatile probe_escape; // Set while the heap is tried after a failure.
static bool any_stopped;
static pthread_mutex_t host_code_lock = PTHREAD_MUTEX_INITIALIZER;

// What the watchdog times, under its lock.
static pthread_mutex_t watch_lock = PTHREAD_MUTEX_INITIALIZER;
static GuardedCall *watched;
static double watched_seconds;
// Odd while the host's code runs for a plugin.
static atomic_uint host_code_turns;

// glibc's support for C++'s thread_local. `exit` calls these before any other exit handler.
int at_thread_exit(void (*function)(void *), void *argument,
                   void *module) __asm__("__cxa_thread_atexit_impl");

static bool is_plugin_thread(void) {
    char name[sizeof THREAD_NAME] = "";
    prctl(PR_GET_NAME, name);
    return getpid() == host_process && gettid() != caller && !strcmp(name, THREAD_NAME);
}

static void stop_this_thread(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    prctl(PR_SET_NAME, "motes-stopped");
    threads_stopped++;
    for (;;) pause();
}

// Returns only if the failure is not a plugin's.
static void fail_call(int how) {
    sigjmp_buf *jump = escape;
    if (jump && gettid() == caller) {
        escape = NULL; // Or the watchdog, seeing the failure, might start a jump within this one.
        failure = how;
        siglongjmp(*jump, 1);
    }
    if (!is_plugin_thread()) return;
    failure = how; // The watchdog passes it on to the main thread.
    stop_this_thread();
}

static void give_up_probe(int number) {
    (void)number;
    sigjmp_buf *jump = probe_escape;
    if (jump && gettid() == caller) siglongjmp(*jump, 1);
}

// For a report of the fault. That takes locks, which the crash may have left held, so it has a
// deadline.
static void print_stack(void) {
    signal(SIGALRM, SIG_DFL);
    alarm(10);
    static const char heading[] = "motes: crashed; the stack was:\n";
    void *frames[32];
    if (write(STDERR_FILENO, heading, sizeof heading - 1) > 0)
        backtrace_symbols_fd(frames, backtrace(frames, COUNT_OF(frames)), STDERR_FILENO);
    alarm(0);
}

static void on_crash(int number) {
    give_up_probe(number);
    // A crash in the host's own code is no fault of the plugin that called it.
    if (!in_host_code) fail_call(number);
    sigaction(number, &old_actions[number], NULL);
    print_stack();
    raise(number);
}

static void on_stop(int number) {
    (void)number;
    if (is_plugin_thread()) stop_this_thread();
    if (failure && !in_host_code) fail_call(failure);
}

static void on_process_exit(void) {
    fail_call(EXITED);
}

static void on_main_exit(void *unused) {
    (void)unused;
    fail_call(EXITED);
}

// Time is counted in ticks, so that a process that was suspended is not taken to have hung.
static void *watchdog(void *unused) {
    (void)unused;
    unsigned turns_seen = 0;
    for (int probe_ticks = 0;; clock_sleep(TICK_SECONDS)) {
        probe_ticks = probe_escape ? probe_ticks + 1 : 0;
        if (probe_ticks > 5) tgkill(host_process, caller, PROBE_SIGNAL);
        pthread_mutex_lock(&watch_lock);
        unsigned turns = host_code_turns;
        if (watched && watched->times_only_stalls && (turns % 2 || turns != turns_seen))
            watched_seconds = 0;
        turns_seen = turns;
        if (watched && !failure) {
            watched->seconds = watched_seconds;
            if (!watched->keep_waiting(watched->context, watched_seconds)) failure = GIVEN_UP;
        }
        if (watched && failure) tgkill(host_process, caller, STOP_SIGNAL);
        watched_seconds += TICK_SECONDS;
        pthread_mutex_unlock(&watch_lock);
    }
    return NULL;
}

static void watch(GuardedCall *call) {
    pthread_mutex_lock(&watch_lock);
    watched = call;
    watched_seconds = 0;
    pthread_mutex_unlock(&watch_lock);
}

// Each handler runs only once.
static void catch_exit(void) {
    atexit(on_process_exit);
    at_thread_exit(on_main_exit, NULL, &host_process);
}

// For a hook that has used up its own stack.
static void give_spare_stack(void) {
    static _Alignas(16) char spare_stack[1 << 16];
    static _Thread_local bool is_given;
    if (is_given) return;
    is_given = true;
    stack_t old_stack;
    sigaltstack(NULL, &old_stack);
    if (old_stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
}

static void set_up(void) {
    host_process = getpid();
    backtrace((void *[1]){0}, 1); // Its first call loads a library.
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(CRASH_SIGNALS); i++)
        sigaction(CRASH_SIGNALS[i], &action, &old_actions[CRASH_SIGNALS[i]]);
    sigaction(STOP_SIGNAL, &(struct sigaction){.sa_handler = on_stop, .sa_flags = SA_RESTART},
              NULL);
    sigaction(PROBE_SIGNAL, &(struct sigaction){.sa_handler = give_up_probe}, NULL);
    catch_exit();
    pthread_t thread;
    if (pthread_create(&thread, NULL, watchdog, NULL) != 0) abort(); // Out of memory.
    pthread_detach(thread);
}

// Sends a signal, or with 0 none, to the threads that plugins have started. Returns their number.
static int signal_others(int number) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (struct dirent *task; tasks && (task = readdir(tasks));) {
        char path[32], name[sizeof THREAD_NAME + 1] = "";
        pid_t id = (pid_t)strtol(task->d_name, NULL, 10);
        snprintf(path, sizeof path, "%d/comm", id);
        int file = openat(dirfd(tasks), path, O_RDONLY | O_CLOEXEC);
        if (file < 0) continue;
        if (read(file, name, sizeof name - 1) > 0) name[strcspn(name, "\n")] = '\0';
        close(file);
        if (!strcmp(name, THREAD_NAME) && id != gettid())
            count += tgkill(getpid(), id, number) == 0;
    }
    if (tasks) closedir(tasks);
    return count;
}

// A heap that the plugin has wrecked is locked, or crashes whoever uses it next.
static void probe_heap(void) {
    sigjmp_buf jump;
    if (sigsetjmp(jump, 1)) {
        probe_escape = NULL;
        heap_abandon();
        interrupted = 1;
        any_stopped = true;
        return;
    }
    probe_escape = &jump;
    void *volatile block = malloc(1 << 14);
    free(block);
    probe_escape = NULL;
}

static void recover(const GuardedCall *call) {
    probe_heap();
    // A crash inside printf leaves its stream locked.
    __fsetlocking(stdout, FSETLOCKING_BYCALLER);
    __fsetlocking(stderr, FSETLOCKING_BYCALLER);
    host_code_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    in_host_code = false;
    if (failure == EXITED) catch_exit();
    // The caller is about to free what the plugin's threads work on, so they must stop first.
    int expected = threads_stopped + (call->adopts_threads ? signal_others(STOP_SIGNAL) : 0);
    for (int i = 0; i < 500 && threads_stopped < expected; i++) clock_sleep(0.001);
    any_stopped |= threads_stopped || failure < 0;
}

CallEnd guarded_call(GuardedCall *call) {
    if (!host_process) set_up();
    give_spare_stack();
    sigjmp_buf jump;
    failure = 0;
    caller = gettid();
    watch(call);
    if (call->adopts_threads) plugin_threads_adopt(true);
    if (!sigsetjmp(jump, 1)) {
        escape = &jump;
        call->run(call->context);
    }
    escape = NULL;
    if (call->adopts_threads) plugin_threads_adopt(false);
    int how = failure;
    if (how) recover(call);
    watch(NULL);
    call->signal = how;
    if (how == EXITED) return CALL_EXITED;
    if (how == GIVEN_UP) return CALL_GIVEN_UP;
    return how ? CALL_CRASHED : CALL_RETURNED;
}

double guarded_call_limit(double usual) {
    double seconds = environment_number("MOTES_HOOK_SECONDS", usual);
    return seconds > 0 ? seconds : (double)INFINITY;
}

void guarded_call_describe(const GuardedCall *call, CallEnd end, Text *out) {
    if (end == CALL_CRASHED)
        text_format(out, "crashed (%s)", strsignal(call->signal));
    else if (end == CALL_EXITED)
        text_add(out, "called exit");
    else
        text_format(out, "had not returned after %.1f s, and was stopped", call->seconds);
}

void guarded_call_host(void (*function)(void *), void *argument) {
    pthread_mutex_lock(&host_code_lock);
    in_host_code = true;
    host_code_turns++;
    function(argument);
    host_code_turns++;
    in_host_code = false;
    pthread_mutex_unlock(&host_code_lock);
    if (failure && gettid() == caller) fail_call(failure);
}

void plugin_threads_adopt(bool on) {
    static _Thread_local char own_name[sizeof THREAD_NAME];
    if (!own_name[0]) prctl(PR_GET_NAME, own_name);
    prctl(PR_SET_NAME, on ? THREAD_NAME : own_name);
}

bool plugin_threads_remain(void) {
    return any_stopped || signal_others(0);
}

bool plugin_code_was_stopped(void) {
    return any_stopped;
}
