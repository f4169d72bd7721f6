#include "cli/outcome.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "core/alloc.h"
#include "core/files.h"
#include "core/temp.h"
#include "core/text.h"
#include "report/show.h"

/* As one word of a shell command that a user may paste. */
static const char *shell_word(const char *path)
{
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    bool quoted = path[strspn(path, plain)] != '\0';

    char *word = text_format("%s%s", quoted ? "'" : "", path[0] == '-' ? "./" : "");
    for (const char *at = path; *at; at++)
        text_append(&word, "%s%c", *at == '\'' ? "'\\'" : "", *at);
    text_append(&word, "%s", quoted ? "'" : "");
    return temp_keep(word);
}

void outcome_print(const RunOutput *outputs, size_t count, VocabularyChoice vocabulary)
{
    Result **results = NULL;
    size_t made = 0;
    while (made < count && outputs[made].result) {
        Result *result = outputs[made].result;
        TEMP_APPEND(results, made) = result;
    }

    if (isatty(STDOUT_FILENO)) {
        summaries_print(results, made, vocabulary);
    } else {
        for (size_t i = 0; i < made; i++) {
            show_result(stdout, results[i]);
            putchar('\n');
        }
    }
}

bool outcome_write_page(const char *path, const char *page, Error *error)
{
    const char *folder = temp_format("%.*s", (int)(basename(path) - path), path);
    if ((*folder && access(folder, F_OK) != 0 && !folder_prepare(folder, error)) ||
        !file_write(path, page, strlen(page), error))
        return false;

    tell("wrote %s", path);
    return true;
}

ExitStatus outcome_conclude(const RunOutput *outputs, size_t count, const char *folder)
{
    ExitStatus status = EXIT_DONE;
    for (size_t i = 0; i < count; i++) {
        const Result *result = outputs[i].result;
        for (size_t p = 0; p < result->probe_count; p++) {
            if (result->probes[p]->status == STATUS_FAILED) {
                tell("%s failed on %s: %s", result->probes[p]->name, result->device.id,
                     result->probes[p]->reason);
                status = EXIT_FOUND_FAULT;
            }
        }
        tell("wrote %s", outputs[i].path);
    }

    const char *word = shell_word(count == 1 ? outputs[0].path : folder);
    tell("next, try: wgprobe plot %s -o wgprobe-plots", word);
    return status;
}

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
