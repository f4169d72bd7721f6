#include "report/plots/gnuplot.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "core/child.h"

/* A plot takes a fraction of a second, but odd numbers can send gnuplot into a long loop. */
static const unsigned CPU_SECONDS = 20;

static void explain(ChildOutcome *outcome, Error *error)
{
    char *all = outcome->messages;
    for (size_t length = strlen(all); length > 0 && strchr(" \n", all[length - 1]);)
        all[--length] = '\0';

    /* The last line is: "FILE" line N: CAUSE */
    const char *last_line = strrchr(all, '\n');
    const char *cause = strstr(last_line ? last_line : all, ": ");
    if (WIFSIGNALED(outcome->status))
        error_set(error, "gnuplot was stopped: %s", strsignal(WTERMSIG(outcome->status)));
    else
        error_set(error, "gnuplot failed: %s", cause ? cause + strlen(": ") : all);
}

char *gnuplot_run(const char *script, size_t *length, Error *error)
{
    /* With no file named, gnuplot reads a byte at a time. */
    ChildParams params = {(const char *[]){"gnuplot", "--default-settings", "/dev/stdin", NULL},
                          script, CPU_SECONDS};

    ChildOutcome outcome;
    if (!child_run(&params, &outcome, error)) {
        if (outcome.not_installed)
            error_unsupported(error,
                              "%s; install gnuplot 5.4 or newer (on Debian and Ubuntu, the package "
                              "gnuplot-nox)",
                              error->message);
        return NULL;
    }

    if (outcome.status != 0) {
        explain(&outcome, error);
        free(outcome.output);
        outcome.output = NULL;
    }
    free(outcome.messages);
    *length = outcome.length;
    return outcome.output;
}
