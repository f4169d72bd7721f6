/* What backend.h promises, on each device that the machine has. A pattern as the one argument, such
 * as 'cuda*', picks among the tests. */
#include "tests/support/rig.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backends/device_set.h"
#include "core/alloc.h"

/* Every driver takes a group of this size. */
enum {
    GROUP = 4
};

static Launch digit_launch(Kernel *kernel, Buffer *number, uint32_t digit)
{
    return (Launch){kernel, shape_1d(2 * (uint64_t)GROUP), shape_1d(GROUP),
                    .args = {arg_buffer(number), arg_uint(digit)}};
}

static Launch reverse_launch(Rig *rig, Buffer *out, uint64_t words)
{
    return (Launch){
        rig_kernel(rig, "reverse_ids"), shape_1d(2 * (uint64_t)GROUP), shape_1d(GROUP),
        .args = {arg_buffer(out), arg_uint((uint32_t)words), arg_local(words * sizeof(uint32_t))}};
}

RIG_TEST(buffers_keep_what_is_written_copied_and_cleared)
{
    /* An odd length, since a clear goes by words where it can. */
    char text[] = "fourteen bytes";
    char back[sizeof text];
    Buffer *first = buffer_create(rig->device, sizeof text, &rig->error);
    Buffer *second = buffer_create(rig->device, sizeof text, &rig->error);
    assert_works(first && second &&
                 buffer_write(rig->queue, first, text, sizeof text, &rig->error));
    assert_works(buffer_write(rig->queue, second, "--------------", sizeof text, &rig->error));

    assert_works(buffer_copy(rig->queue, first, second, 4, &rig->error));
    assert_works(buffer_clear(rig->queue, first, &rig->error));
    assert_works(buffer_write(rig->queue, second, text, 0, &rig->error));
    assert_works(buffer_copy(rig->queue, first, second, 0, &rig->error));
    assert_works(buffer_read(rig->queue, second, back, 0, &rig->error));

    rig_read(rig, second, back);
    assert_string_equal(back, "four----------");
    rig_read(rig, first, back);
    assert_memory_equal(back, (char[sizeof text]){0}, sizeof text);

    assert_unsupported(buffer_create(rig->device, 0, &rig->error));
    assert_unsupported(buffer_create(rig->device, SIZE_MAX / 2, &rig->error));
}

RIG_TEST(queued_transfers_go_through_pinned_memory)
{
    const char text[] = "there and back";
    Buffer *buffer = buffer_create(rig->device, sizeof text, &rig->error);
    Pinned *pinned = pinned_create(rig->device, 2 * sizeof text, &rig->error);
    assert_works(buffer && pinned);

    char *memory = pinned->memory;
    memset(memory, 0, pinned->bytes);
    memcpy(memory, text, sizeof text);
    assert_works(buffer_upload(rig->queue, buffer, memory, sizeof text, &rig->error) &&
                 buffer_download(rig->queue, buffer, memory + sizeof text, 5, &rig->error) &&
                 queue_finish(rig->queue, &rig->error));
    assert_string_equal(memory + sizeof text, "there");
}

RIG_TEST(arguments_arrive)
{
    Buffer *out = rig_buffer(rig, 4);
    Arg wide = {ARG_VALUE, sizeof(uint64_t), .as.u64 = UINT64_C(0x1122334455667788)};
    Launch launch = {rig_kernel(rig, "keep_arguments"), shape_1d(1), shape_1d(1),
                     .args = {arg_buffer(out), arg_uint(UINT32_MAX), wide, arg_float(2.25F)}};
    assert_works(queue_launch(rig->queue, &launch, &rig->error));

    const uint32_t expected[] = {UINT32_MAX, 0x55667788, 0x11223344, 9};
    uint32_t seen[COUNT_OF(expected)];
    rig_read(rig, out, seen);
    assert_memory_equal(seen, expected, sizeof expected);
}

typedef struct {
    uint32_t global, local, group, local_size, groups;
} AxisIds;

static void check_ids(Rig *rig, Shape global, Shape local, Shape offset)
{
    Buffer *out =
        rig_buffer(rig, shape_items(global) * sizeof(AxisIds[MAX_DIMS]) / sizeof(uint32_t));
    Launch launch = {rig_kernel(rig, "keep_ids"), global, local, offset, .args = {arg_buffer(out)}};
    assert_works(queue_launch(rig->queue, &launch, &rig->error));

    AxisIds *ids = alloc_array(1, out->bytes);
    rig_read(rig, out, ids);
    for (uint64_t item = 0; item < shape_items(global); item++) {
        for (uint64_t d = 0, rest = item; d < MAX_DIMS; rest /= global.size[d++]) {
            AxisIds seen = ids[item * MAX_DIMS + d];
            uint64_t at = rest % global.size[d];
            assert_int_equal(seen.global, at + (d < offset.dims ? offset.size[d] : 0));
            assert_int_equal(seen.local, at % local.size[d]);
            assert_int_equal(seen.group, at / local.size[d]);
            assert_int_equal(seen.local_size, local.size[d]);
            assert_int_equal(seen.groups, global.size[d] / local.size[d]);
        }
    }
    free(ids);
}

RIG_TEST(items_know_their_ids)
{
    check_ids(rig, shape_2d(6, 4), shape_2d(2, 2), (Shape){0});
    check_ids(rig, shape_1d(12), shape_1d(GROUP), shape_1d(1000));
    check_ids(rig, shape_3d(6, 4, 10), shape_3d(3, 1, 2), shape_3d(10, 0, 5));
}

RIG_TEST(with_no_local_size_each_item_runs_once)
{
    enum {
        ITEMS = 1030
    };
    Buffer *out = rig_buffer(rig, ITEMS + 1);
    Launch launch = {rig_kernel(rig, "visit"), shape_1d(ITEMS),
                     .args = {arg_buffer(out), arg_uint(ITEMS)}};
    assert_works(queue_launch(rig->queue, &launch, &rig->error));

    uint32_t visits[ITEMS + 1];
    rig_read(rig, out, visits);
    for (size_t i = 0; i < ITEMS; i++)
        assert_int_equal(visits[i], 1);

    Shape suggested;
    bool suggests = launch_suggested_local(rig->queue, &launch, &suggested, &rig->error);
    assert_works(suggests || rig->error.unsupported);
    if (rig->info->features.chooses_local_size)
        assert_true(visits[ITEMS] > 0 && ITEMS % visits[ITEMS] == 0);
    else
        assert_true(suggests && visits[ITEMS] == suggested.size[0]);
}

RIG_TEST(a_group_shares_as_much_local_memory_as_is_reported)
{
    /* NVIDIA's OpenCL keeps a few bytes for itself. */
    uint64_t most_words = (rig->info->limits.local_memory_bytes - 1024) / sizeof(uint32_t);
    const uint64_t sizes[] = {GROUP, most_words, GROUP};
    const uint32_t expected[2 * GROUP] = {3, 2, 1, 0, 7, 6, 5, 4};

    Buffer *out = rig_buffer(rig, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Launch launch = reverse_launch(rig, out, sizes[i]);
        uint32_t seen[COUNT_OF(expected)];
        assert_works(buffer_clear(rig->queue, out, &rig->error) &&
                     queue_launch(rig->queue, &launch, &rig->error));
        rig_read(rig, out, seen);
        assert_memory_equal(seen, expected, sizeof expected);
    }

    Launch none = reverse_launch(rig, out, 0);
    assert_works(queue_launch(rig->queue, &none, &rig->error));
}

RIG_TEST(atomics_mean_the_same)
{
    uint32_t words[] = {100, 100, 100, 100, 100, 100, 100, 100, 100, 100};
    const uint32_t expected[] = {128, 72, 108, 92, 207, 7, 0xff00 + 100, 5, 1, 101};

    Buffer *out = rig_buffer(rig, COUNT_OF(words));
    Launch launch = {rig_kernel(rig, "use_atomics"), shape_1d(8), shape_1d(GROUP),
                     .args = {arg_buffer(out)}};
    assert_works(buffer_write(rig->queue, out, words, sizeof words, &rig->error) &&
                 queue_launch(rig->queue, &launch, &rig->error));
    rig_read(rig, out, words);
    assert_memory_equal(words, expected, sizeof expected);
}

RIG_TEST(a_refused_launch_leaves_the_queue_at_work)
{
    Buffer *number = rig_buffer(rig, 2 * (size_t)GROUP);
    Launch good = digit_launch(rig_kernel(rig, "append_digit"), number, 7);

    Launch bad = good;
    bad.global = bad.local = shape_1d(4 * rig->info->limits.max_group_size);
    assert_unsupported(queue_launch(rig->queue, &bad, &rig->error));
    bad = reverse_launch(rig, number, rig->info->limits.local_memory_bytes);
    assert_unsupported(queue_launch(rig->queue, &bad, &rig->error));

    bad = good;
    bad.global = shape_1d(GROUP + 1);
    assert_false(queue_launch(rig->queue, &bad, &rig->error) || rig->error.unsupported);

    assert_works(queue_launch(rig->queue, &good, &rig->error));
    assert_int_equal(rig_first_word(rig, number), 7);
}

/* Launches 1 to 9 on the two queues in turn, each after the one before if there is an event. */
static void check_order(Rig *rig, Queue *even, Queue *odd, Event *event)
{
    Kernel *kernel = rig_kernel(rig, "append_digit");
    Buffer *number = rig_buffer(rig, 1);
    for (uint32_t digit = 1; digit <= 9; digit++) {
        Launch launch = digit_launch(kernel, number, digit);
        launch.after = event;
        launch.signal = event;
        assert_works(queue_launch(digit % 2 ? odd : even, &launch, &rig->error));
    }

    assert_works(queue_flush(even, &rig->error) && queue_finish(odd, &rig->error));
    assert_int_equal(rig_first_word(rig, number), 123456789);
}

RIG_TEST(queues_and_events_keep_order)
{
    Event *event = event_create(rig->device, &rig->error);
    assert_works(event);
    check_order(rig, rig->queue, rig->queue, NULL);
    check_order(rig, rig_queue(rig, (QueueParams){0}), rig_queue(rig, (QueueParams){0}), event);

    Queue *unordered = queue_create(rig->device, (QueueParams){.out_of_order = true}, &rig->error);
    if (!rig->info->features.out_of_order_queue) {
        assert_unsupported(unordered);
        return;
    }
    assert_works(unordered);
    check_order(rig, unordered, unordered, event);
}

RIG_TEST(a_run_waits_and_is_timed)
{
    Buffer *number = rig_buffer(rig, 1);
    Launch launch = digit_launch(rig_kernel(rig, "append_digit"), number, 3);

    LaunchTimes times;
    assert_works(queue_run(rig->queue, &launch, &times, &rig->error));
    assert_true(times.host_us > 0 && isnan(times.device_us));

    /* The device's time is unchecked by contract: rusticl's means nothing. */
    assert_works(
        queue_run(rig_queue(rig, (QueueParams){.timed = true}), &launch, &times, &rig->error));
    assert_true(times.host_us > 0);
    assert_int_equal(rig_first_word(rig, number), 33);
}

RIG_TEST(a_failed_build_and_an_unknown_kernel_are_named)
{
    static const ProgramSource BROKEN = {"broken", "__kernel void k(void) { undeclared = 1; }",
                                         ".version 7.0\n.target sm_75\nundeclared\n"};
    char *log = NULL;
    assert_null(program_build(rig->device, &(ProgramParams){&BROKEN, .log = &log}, &rig->error));
    assert_contains(rig->error.message, "building the broken kernels");
    assert_non_null(log);
    free(log);

    assert_null(kernel_create(rig->program, "absent", &rig->error));
    assert_contains(rig->error.message, "kernel absent");
    assert_true(rig_kernel(rig, "visit")->limits.max_group_size >= GROUP);
}

/* Returns whether it ran. */
static bool check_feature(Rig *rig, bool has, bool worked)
{
    if (has)
        assert_works(worked);
    else
        assert_unsupported(worked);
    return has;
}

RIG_TEST(each_feature_works_or_is_refused_as_listed)
{
    const DeviceFeatures *has = &rig->info->features;
    Buffer *number = rig_buffer(rig, 1);
    Kernel *kernel = rig_kernel(rig, "append_digit");
    Launch launches[] = {digit_launch(kernel, number, 1), digit_launch(kernel, number, 2)};
    uint32_t expected = 0;

    Graph *graph = graph_record(rig->queue, launches, COUNT_OF(launches), &rig->error);
    assert_int_equal(rig_first_word(rig, number), 0);
    if (check_feature(rig, has->graphs,
                      graph && graph_launch(rig->queue, graph, &rig->error) &&
                          graph_launch(rig->queue, graph, &rig->error)))
        expected = 1212;

    uint32_t groups = 0;
    bool told = launch_occupancy(&launches[0], &groups, &rig->error);
    assert_works(told ? groups > 0 : rig->error.unsupported);

    launches[0].cooperative = true;
    if (check_feature(rig, has->cooperative_launch,
                      queue_launch(rig->queue, &launches[0], &rig->error)))
        expected = 10 * expected + 1;

    launches[1].cluster = shape_1d(2);
    if (check_feature(rig, has->clusters, queue_launch(rig->queue, &launches[1], &rig->error)))
        expected = 10 * expected + 2;
    assert_int_equal(rig_first_word(rig, number), expected);
}

RIG_TEST(a_sub_buffer_is_part_of_its_buffer)
{
    enum {
        WORDS_BEFORE = SUB_BUFFER_ALIGNMENT / sizeof(uint32_t)
    };
    Buffer *whole = rig_buffer(rig, 2 * (size_t)WORDS_BEFORE);
    Buffer *part = sub_buffer_create(whole, SUB_BUFFER_ALIGNMENT, sizeof(uint32_t), &rig->error);
    if (!part && rig->error.unsupported)
        skip();
    assert_works(part);

    Launch launch = digit_launch(rig_kernel(rig, "append_digit"), part, 5);
    assert_works(queue_launch(rig->queue, &launch, &rig->error));

    uint32_t words[2 * WORDS_BEFORE];
    rig_read(rig, whole, words);
    assert_int_equal(words[0], 0);
    assert_int_equal(words[WORDS_BEFORE], 5);
}

RIG_TEST(a_release_waits_for_its_queues_and_spares_what_is_older)
{
    Buffer *number = rig_buffer(rig, 1);
    uint64_t mark = device_mark(rig->device);

    Buffer *unused = rig_buffer(rig, 1);
    Launch launch = digit_launch(rig_kernel(rig, "append_digit"), number, 4);
    assert_works(queue_launch(rig_queue(rig, (QueueParams){0}), &launch, &rig->error));
    resource_release(&unused->base);
    device_release_since(rig->device, mark);
    assert_int_equal(rig_first_word(rig, number), 4);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_keep_what_is_written_copied_and_cleared),
        cmocka_unit_test(queued_transfers_go_through_pinned_memory),
        cmocka_unit_test(arguments_arrive),
        cmocka_unit_test(items_know_their_ids),
        cmocka_unit_test(with_no_local_size_each_item_runs_once),
        cmocka_unit_test(a_group_shares_as_much_local_memory_as_is_reported),
        cmocka_unit_test(atomics_mean_the_same),
        cmocka_unit_test(a_refused_launch_leaves_the_queue_at_work),
        cmocka_unit_test(queues_and_events_keep_order),
        cmocka_unit_test(a_run_waits_and_is_timed),
        cmocka_unit_test(a_failed_build_and_an_unknown_kernel_are_named),
        cmocka_unit_test(each_feature_works_or_is_refused_as_listed),
        cmocka_unit_test(a_sub_buffer_is_part_of_its_buffer),
        cmocka_unit_test(a_release_waits_for_its_queues_and_spares_what_is_older),
    };
    return rig_run(tests, COUNT_OF(tests), argc > 1 ? argv[1] : NULL);
}
