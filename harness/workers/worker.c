#include "harness/workers/worker.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/alloc.h"
#include "core/clock.h"

/* Time for a driver to close in good order, and for a killed process to go. One that is stuck in
 * the kernel may never go, so even that wait ends. */
static const double EXIT_GRACE_US = 2 * US_PER_SECOND;

/* Above any result: a longer message is a corrupt one. */
static const uint32_t MAX_MESSAGE_BYTES = UINT32_C(256) << 20;

struct Channel {
    int socket;
    pid_t worker; /* at the parent's end, until the worker is gone; else 0 */
};

struct Worker {
    Channel channel;
    pid_t watchdog; /* see start_watchdog() */
};

static void send_bytes(const Channel *channel, const void *bytes, size_t length)
{
    const char *next = bytes;
    while (length > 0) {
        ssize_t sent = send(channel->socket, next, length, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return;
        if (sent > 0) {
            next += sent;
            length -= (size_t)sent;
        }
    }
}

void channel_send_bytes(Channel *channel, const void *bytes, size_t length)
{
    send_bytes(channel, &length, sizeof length);
    send_bytes(channel, bytes, length);
}

void channel_send(Channel *channel, cJSON *message)
{
    char *text = alloc_checked(cJSON_PrintUnformatted(message));
    cJSON_Delete(message);
    channel_send_bytes(channel, text, strlen(text));
    free(text);
}

/* Leaves the process unreaped, so that its id cannot pass to another before the group is killed.
 * si_pid is 0 if it still runs. */
static siginfo_t await_exit(pid_t pid, double timeout_us)
{
    const useconds_t pause_us = 500;

    double deadline_us = clock_now_us() + timeout_us;
    siginfo_t end = {0};
    while (waitid(P_PID, (id_t)pid, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid == 0 &&
           clock_now_us() < deadline_us)
        usleep(pause_us);
    return end;
}

static bool receive_bytes(const Channel *channel, void *bytes, size_t length, double deadline_us)
{
    const double longest_poll_ms = 200;

    char *next = bytes;
    while (length > 0) {
        /* A process that the driver forked may hold a dead worker's end open. */
        bool dead = channel->worker && await_exit(channel->worker, 0).si_pid != 0;
        double left_ms = dead ? 0 : ceil((deadline_us - clock_now_us()) / 1e3);
        struct pollfd wanted = {.fd = channel->socket, .events = POLLIN};
        if (poll(&wanted, 1, (int)fmax(0, fmin(left_ms, longest_poll_ms))) <= 0) {
            if (left_ms <= 0)
                return false;
            continue;
        }

        ssize_t received = recv(channel->socket, next, length, 0);
        if (received == 0 || (received < 0 && errno != EINTR))
            return false;
        if (received > 0) {
            next += received;
            length -= (size_t)received;
        }
    }
    return true;
}

char *channel_receive_bytes(Channel *channel, size_t *length, double deadline_us)
{
    /* Only a worker can be corrupted by a kernel or a driver. */
    if (!receive_bytes(channel, length, sizeof *length, deadline_us) ||
        (channel->worker && *length > MAX_MESSAGE_BYTES))
        return NULL;

    char *bytes = alloc_array(*length + 1, 1);
    if (receive_bytes(channel, bytes, *length, deadline_us))
        return bytes;
    free(bytes);
    return NULL;
}

static cJSON *receive(Channel *channel, double deadline_us)
{
    size_t length = 0;
    char *text = channel_receive_bytes(channel, &length, deadline_us);
    cJSON *message = cJSON_Parse(text);
    free(text);
    return message;
}

cJSON *channel_receive(Channel *channel)
{
    return receive(channel, HUGE_VAL);
}

static _Noreturn void become_worker(pid_t parent, int socket, WorkerMain entry, const void *context)
{
    /* A process group of its own lets the parent kill the driver's compilers with it. Outside the
     * terminal's group, printing could stop it. */
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);

    /* A driver may call setlocale(), which would put decimal commas into text and build options.
     * A thread's own locale is not affected. */
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));

    if (getppid() == parent)
        entry(&(Channel){.socket = socket}, context);

    /* Not exit(): drivers hang in their exit handlers. */
    fflush(NULL);
    _exit(0);
}

/* The kernel kills a worker with its parent, but not what the worker's driver started. The watchdog
 * sleeps in their process group, and kills it when the parent dies, however that comes about. */
static pid_t start_watchdog(pid_t parent, pid_t group)
{
    pid_t pid = fork();
    if (pid != 0)
        return pid;

    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    setpgid(0, group);
    prctl(PR_SET_PDEATHSIG, SIGHUP);

    while (getppid() == parent)
        sigwaitinfo(&all, NULL);
    kill(-group, SIGKILL);
    _exit(0);
}

Worker *worker_start(WorkerMain entry, const void *context, Error *error)
{
    int sockets[2] = {-1, -1};
    fflush(NULL);
    pid_t parent = getpid();
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 ? fork() : -1;
    if (pid == 0) {
        close(sockets[0]);
        become_worker(parent, sockets[1], entry, context);
    }
    if (pid < 0) {
        error_set(error, "cannot start a worker process: %s", strerror(errno));
        close(sockets[0]);
        close(sockets[1]);
        return NULL;
    }

    setpgid(pid, pid);
    close(sockets[1]);
    Worker *worker = alloc_array(1, sizeof *worker);
    *worker = (Worker){.channel = {sockets[0], pid}, .watchdog = start_watchdog(parent, pid)};
    return worker;
}

Channel *worker_channel(Worker *worker)
{
    return &worker->channel;
}

void worker_send(Worker *worker, cJSON *message)
{
    channel_send(&worker->channel, message);
}

void worker_hang_up(Worker *worker)
{
    shutdown(worker->channel.socket, SHUT_RDWR);
}

/* Returns how the worker ended by itself, if it did. */
static siginfo_t end_worker(Worker *worker, double timeout_us)
{
    siginfo_t end = {0};
    pid_t pid = worker->channel.worker;
    if (!pid)
        return end;

    worker_hang_up(worker);
    end = await_exit(pid, timeout_us);

    kill(-pid, SIGKILL);
    await_exit(pid, EXIT_GRACE_US);
    waitpid(pid, NULL, WNOHANG);
    worker->channel.worker = 0;

    if (worker->watchdog > 0) {
        kill(worker->watchdog, SIGKILL);
        waitpid(worker->watchdog, NULL, 0);
    }
    return end;
}

cJSON *worker_receive(Worker *worker, double deadline_us, Error *error)
{
    double started_us = clock_now_us();
    cJSON *message = receive(&worker->channel, deadline_us);
    if (message)
        return message;

    bool late = clock_now_us() >= deadline_us;
    siginfo_t end = end_worker(worker, late ? 0 : EXIT_GRACE_US);

    if (end.si_pid == 0)
        error_set(error,
                  "timed out: no answer in %.3g s, so the worker process was stopped; if the "
                  "device is only slow, raise --timeout",
                  (fmin(deadline_us, clock_now_us()) - started_us) / US_PER_SECOND);
    else if (end.si_code == CLD_EXITED)
        error_set(error, "the worker process exited with status %d", end.si_status);
    else
        error_set(error, "the worker process crashed (%s)", strsignal(end.si_status));
    return NULL;
}

void worker_stop(Worker *worker)
{
    if (!worker)
        return;

    end_worker(worker, EXIT_GRACE_US);
    close(worker->channel.socket);
    free(worker);
}
