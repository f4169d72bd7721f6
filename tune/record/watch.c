#include "tune/record/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/record/format.h"

#define LIBRARY_NAME "libwgprobe-record-%s.so"

/* As a shell gives them. */
enum {
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNAL_BASE = 128
};

static sigset_t ignored_at_start;

void watch_note_signals(void)
{
    sigemptyset(&ignored_at_start);
    for (int number = 1; number < SIGRTMIN; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&ignored_at_start, number);
    }
}

const char *watch_find_library(const char *backend, Error *error)
{
    static const char *const PLACES[] = {"../lib/wgprobe", "tune/record"};

    const char *self = temp_keep(realpath("/proc/self/exe", NULL));
    const char *folder = self ? temp_format("%.*s", (int)(basename(self) - self), self) : "";
    for (size_t i = 0; self && i < COUNT_OF(PLACES); i++) {
        char *path = realpath(temp_format("%s%s/" LIBRARY_NAME, folder, PLACES[i], backend), NULL);
        if (path)
            return temp_keep(path);
    }
    error_set(error,
              "cannot find %s%s/" LIBRARY_NAME ", which does the recording; it must be installed "
              "beside wgprobe",
              folder, PLACES[0], backend);
    return NULL;
}

/* ---- In the child ---- */

static void set_environment(const WatchParams *params, const char *library)
{
    setenv(FOLDER_VARIABLE, params->folder, 1);
    setenv(LIMIT_VARIABLE, temp_format("%" PRIu64, params->limit_bytes), 1);
    setenv(KERNELS_VARIABLE, params->kernels, 1);

    /* A profiler that has named its own library keeps CUPTI. */
    if (params->cuda_library)
        setenv("CUDA_INJECTION64_PATH", params->cuda_library, 0);
    if (!library)
        return;

    const char *preloaded = getenv("LD_PRELOAD");
    setenv("LD_PRELOAD", temp_join(preloaded && *preloaded ? preloaded : NULL, ":", library), 1);

    /* A program that gcc built with ASan would refuse to start behind a preloaded library. */
    setenv("ASAN_OPTIONS", temp_join("verify_asan_link_order=0", ":", getenv("ASAN_OPTIONS")), 1);
}

/* Returns only if the program cannot be started, with errno set. */
static void become_program(const WatchParams *params, const sigset_t *mask, pid_t parent)
{
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, sigismember(&ignored_at_start, number) == 1 ? SIG_IGN : SIG_DFL);

    /* SIGKILL cannot be passed on in any other way. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);
    sigprocmask(SIG_SETMASK, mask, NULL);

    char *const *words = NULL;
    memcpy(&words, &params->words, sizeof words);
    execvp(words[0], words);
}

/* ---- In the parent ---- */

/* The terminal signals the whole process group, so the program has those already; but it tells a
 * hang-up to the session's leader alone. */
static bool is_to_pass_on(const siginfo_t *signal_info, pid_t child)
{
    if (signal_info->si_code == SI_KERNEL)
        return signal_info->si_signo == SIGALRM ||
               (signal_info->si_signo == SIGHUP && getsid(0) == getpid());
    return signal_info->si_signo != SIGCHLD && signal_info->si_pid != child;
}

static int wait_and_pass_signals(pid_t child, const sigset_t *caught)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t signal_info;
        if (sigwaitinfo(caught, &signal_info) > 0 && is_to_pass_on(&signal_info, child))
            kill(child, signal_info.si_signo);
    }

    /* A signal to the whole group was meant for the program, which has dealt with it. */
    while (sigtimedwait(caught, NULL, &(struct timespec){0}) > 0)
        continue;
    return status;
}

/* Stopping and continuing are left to act on this process too, as a shell's job control expects. */
static sigset_t signals_to_catch(void)
{
    static const int NUMBERS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGUSR1, SIGUSR2, SIGPIPE,
                                  SIGALRM, SIGTERM, SIGCHLD, SIGURG,  SIGXCPU, SIGWINCH};

    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++)
        sigaddset(&caught, NUMBERS[i]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        sigaddset(&caught, number);
    return caught;
}

bool watch_program(const WatchParams *params, int *status, Error *error)
{
    *status = W_EXITCODE(EXIT_CANNOT_RUN, 0);
    int failure_pipe[2];
    if (pipe2(failure_pipe, O_CLOEXEC) != 0)
        return error_set(error, "cannot start %s: %s", params->words[0], strerror(errno));

    /* LD_PRELOAD is split at spaces and colons, and `$` starts a name in it. */
    pid_t parent = getpid();
    const char *library = params->opencl_library;
    int held = library && strpbrk(library, " :$") ? open(library, O_RDONLY | O_CLOEXEC) : -1;
    if (held >= 0)
        library = temp_format("/proc/%ld/fd/%d", (long)parent, held);

    sigset_t caught = signals_to_catch();
    sigset_t mask;
    sigprocmask(SIG_BLOCK, &caught, &mask);
    pid_t child = fork();
    int failure = child < 0 ? errno : 0;
    if (child == 0) {
        set_environment(params, library);
        become_program(params, &mask, parent);
        failure = errno;
        if (write(failure_pipe[1], &failure, sizeof failure) != sizeof failure)
            _exit(EXIT_CANNOT_RUN);
        raise(SIGKILL);
    }

    close(failure_pipe[1]);
    if (child > 0) {
        if (read(failure_pipe[0], &failure, sizeof failure) != sizeof failure)
            failure = 0;
        *status = wait_and_pass_signals(child, &caught);
    }
    close(failure_pipe[0]);
    if (held >= 0)
        close(held);
    sigprocmask(SIG_SETMASK, &mask, NULL);

    if (failure)
        *status = W_EXITCODE(failure == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, 0);
    return !failure || error_set(error, "cannot start %s: %s", params->words[0], strerror(failure));
}

int watch_end_alike(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);

    /* A core file of ours could replace the program's. */
    prctl(PR_SET_DUMPABLE, 0);

    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, WTERMSIG(status));
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(WTERMSIG(status));
    return EXIT_SIGNAL_BASE + WTERMSIG(status);
}
