#include "core/child.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/alloc.h"

/* The child's standard streams are files in memory, so neither side can block the other. */
enum {
    STREAM_COUNT = 3
};

static char *read_back(int descriptor, size_t *length)
{
    off_t size = lseek(descriptor, 0, SEEK_END);
    char *bytes = alloc_array(size > 0 ? (size_t)size + 1 : 1, 1);
    ssize_t got = size > 0 ? pread(descriptor, bytes, (size_t)size, 0) : 0;
    *length = got > 0 ? (size_t)got : 0;
    return bytes;
}

/* Returns 0, or an errno value. */
static int run_on(const ChildParams *params, const int *streams, ChildOutcome *outcome)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);

    pid_t child = 0;
    char *const *words = NULL;
    memcpy(&words, &params->words, sizeof words);
    int problem = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (problem)
        return problem;

    if (params->cpu_seconds)
        prlimit(child, RLIMIT_CPU, &(struct rlimit){params->cpu_seconds, params->cpu_seconds},
                NULL);
    if (TEMP_FAILURE_RETRY(waitpid(child, &outcome->status, 0)) < 0)
        return errno;

    size_t ignored = 0;
    outcome->output = read_back(streams[STDOUT_FILENO], &outcome->length);
    outcome->messages = read_back(streams[STDERR_FILENO], &ignored);
    return 0;
}

bool child_run(const ChildParams *params, ChildOutcome *outcome, Error *error)
{
    *outcome = (ChildOutcome){0};

    int streams[STREAM_COUNT];
    bool ready = true;
    for (int i = 0; i < STREAM_COUNT; i++) {
        streams[i] = memfd_create("child", MFD_CLOEXEC);
        ready = ready && streams[i] >= 0;
    }

    ready = ready && dprintf(streams[STDIN_FILENO], "%s", params->input ? params->input : "") >= 0;
    ready = ready && lseek(streams[STDIN_FILENO], 0, SEEK_SET) == 0;
    int problem = ready ? run_on(params, streams, outcome) : errno;
    outcome->not_installed = problem == ENOENT;

    for (int i = 0; i < STREAM_COUNT; i++) {
        if (streams[i] >= 0)
            close(streams[i]);
    }
    return outcome->output ||
           error_unsupported(error, "cannot start %s: %s", params->words[0], strerror(problem));
}
