#include "cli/interruption.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"

static const int SIGNALS[] = {SIGINT, SIGTERM};

/* Made beforehand, since a handler may not allocate. */
static char *message;

/* Workers inherit the handler, and must stay silent. */
static pid_t main_process;

static void announce(int signal_number)
{
    if (getpid() == main_process) {
        ssize_t written = write(STDERR_FILENO, message, strlen(message));
        (void)written;
    }
    raise(signal_number);
}

void interruption_announce(const char *folder)
{
    const char *clean = temp_keep(text_clean(folder));
    message = text_format("wgprobe: interrupted; any probe that finished is saved in %s\n", clean);
    main_process = getpid();

    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        /* A shell has background jobs ignore Ctrl-C. */
        struct sigaction action;
        if (sigaction(SIGNALS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = announce;
            action.sa_flags = (int)SA_RESETHAND;
            sigaction(SIGNALS[i], &action, NULL);
        }
    }
}
