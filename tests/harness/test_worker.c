#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/json.h"
#include "core/text.h"
#include "harness/workers/worker.h"
#include "tests/support/testing.h"

/* Only a fault makes a test wait this long. */
enum {
    PATIENCE_MS = 60000
};

static Worker *start(WorkerMain entry, const void *context)
{
    Error error;
    Worker *worker = worker_start(entry, context, &error);
    assert_non_null(worker);
    return worker;
}

static cJSON *receive(Worker *worker, Error *error)
{
    return worker_receive(worker, clock_now_us() + PATIENCE_MS * 1e3, error);
}

static void expect_message(Worker *worker, const char *text)
{
    Error error;
    cJSON *message = receive(worker, &error);
    assert_non_null(message);
    assert_true(text_equal(cJSON_GetStringValue(message), text));
    cJSON_Delete(message);
}

static void stop_and_expect_no_child(Worker *worker)
{
    worker_stop(worker);
    assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

static void echo(Channel *channel, const void *greeting)
{
    channel_send(channel, json_new_text(greeting));
    for (cJSON *message = channel_receive(channel); message; message = channel_receive(channel))
        channel_send(channel, message);
}

TEST(messages_arrive_whole_and_in_order_whatever_their_size)
{
    Worker *worker = start(echo, "hello");
    char *large = text_format("%02000000d", 7);
    worker_send(worker, json_new_text(large));

    expect_message(worker, "hello");
    expect_message(worker, large);
    free(large);
    stop_and_expect_no_child(worker);
}

static void speak_and_die(Channel *channel, const void *signal_number)
{
    channel_send(channel, json_new_text("last words"));
    if (signal_number)
        raise(*(const int *)signal_number);
    _exit(3);
}

static void expect_death(const int *signal_number, const char *cause)
{
    Worker *worker = start(speak_and_die, signal_number);
    expect_message(worker, "last words");

    Error error;
    assert_null(receive(worker, &error));
    assert_contains(error.message, cause);

    /* SIGPIPE would end this program. */
    worker_send(worker, cJSON_CreateNull());
    stop_and_expect_no_child(worker);
}

TEST(a_death_is_told_after_the_messages_before_it)
{
    expect_death(NULL, "exited with status 3");
    expect_death(&(int){SIGABRT}, "crashed (Aborted)");
}

static void hang_with_a_child(Channel *channel, const void *context)
{
    (void)context;
    signal(SIGTERM, SIG_IGN);
    if (fork() != 0)
        channel_send(channel, json_new_text("forked"));
    poll(NULL, 0, 2 * PATIENCE_MS);
    _exit(0);
}

/* The pipe closes when the last process that inherited it is gone. */
static void expect_holders_gone(const int ends[2])
{
    close(ends[1]);
    struct pollfd wanted = {.fd = ends[0]};
    assert_int_equal(poll(&wanted, 1, PATIENCE_MS), 1);
    assert_true(wanted.revents & POLLHUP);
    close(ends[0]);
}

TEST(a_silent_worker_is_killed_at_the_deadline_with_its_children)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    Worker *worker = start(hang_with_a_child, NULL);
    expect_message(worker, "forked");

    Error error;
    double deadline_us = clock_now_us() + 20e3;
    assert_null(worker_receive(worker, deadline_us, &error));
    assert_true(clock_now_us() >= deadline_us);
    assert_contains(error.message, "timed out");

    expect_holders_gone(ends);
    stop_and_expect_no_child(worker);
}

TEST(stopping_one_worker_leaves_another_at_work)
{
    Worker *first = start(echo, "first");
    Worker *second = start(echo, "second");
    worker_stop(first);

    worker_send(second, json_new_text("still here"));
    expect_message(second, "second");
    expect_message(second, "still here");
    stop_and_expect_no_child(second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_arrive_whole_and_in_order_whatever_their_size),
        cmocka_unit_test(a_death_is_told_after_the_messages_before_it),
        cmocka_unit_test(a_silent_worker_is_killed_at_the_deadline_with_its_children),
        cmocka_unit_test(stopping_one_worker_leaves_another_at_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
