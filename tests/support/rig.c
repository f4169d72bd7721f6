#include "tests/support/rig.h"

#include <stdlib.h>

#include "core/alloc.h"
#include "core/text.h"

extern const ProgramSource conformance_program;

void rig_check_works(const Rig *rig, bool worked, const char *file, int line)
{
    if (worked)
        return;

    print_error("%s:%d: %s\n", file, line, rig->error.message);
    _fail(file, line);
}

void rig_check_unsupported(const Rig *rig, bool worked, const char *file, int line)
{
    if (!worked && rig->error.unsupported)
        return;

    print_error("%s:%d: not refused: %s\n", file, line, worked ? "it worked" : rig->error.message);
    _fail(file, line);
}

Kernel *rig_kernel(Rig *rig, const char *name)
{
    Kernel *kernel = kernel_create(rig->program, name, &rig->error);
    assert_works(kernel);
    return kernel;
}

Buffer *rig_buffer(Rig *rig, size_t words)
{
    Buffer *buffer = buffer_create(rig->device, words * sizeof(uint32_t), &rig->error);
    assert_works(buffer && buffer_clear(rig->queue, buffer, &rig->error));
    return buffer;
}

Queue *rig_queue(Rig *rig, QueueParams params)
{
    Queue *queue = queue_create(rig->device, params, &rig->error);
    assert_works(queue);
    return queue;
}

void rig_read(Rig *rig, const Buffer *buffer, void *to)
{
    assert_works(buffer_read(rig->queue, buffer, to, buffer->bytes, &rig->error));
}

uint32_t rig_first_word(Rig *rig, const Buffer *buffer)
{
    uint32_t word = 0;
    assert_works(buffer_read(rig->queue, buffer, &word, sizeof word, &rig->error));
    return word;
}

static int set_up(void **state)
{
    Rig *rig = *state;
    if (!rig->device) {
        rig->device = device_open(rig->info, &rig->error);
        ProgramParams params = {.source = &conformance_program};
        rig->program = rig->device ? program_build(rig->device, &params, &rig->error) : NULL;
    }
    assert_works(rig->program);

    rig->mark = device_mark(rig->device);
    rig->queue = rig_queue(rig, (QueueParams){0});
    return 0;
}

static int tear_down(void **state)
{
    Rig *rig = *state;
    device_release_since(rig->device, rig->mark);
    return 0;
}

TEST(some_device)
{
    skip();
}

typedef struct {
    struct CMUnitTest *tests;
    char **names;
    size_t count;
} Plan;

static void plan_device(Plan *plan, Rig *rig, const struct CMUnitTest *tests, size_t count)
{
    char *id = text_format("%s:%zu", backend_name(rig->info->backend), rig->info->index);
    print_message("# %s is %s\n", id, rig->info->name);

    for (size_t i = 0; i < count; i++) {
        size_t name_count = plan->count;
        char *name = APPEND(plan->names, name_count) = text_format("%s %s", id, tests[i].name);
        APPEND(plan->tests, plan->count) =
            (struct CMUnitTest){name, tests[i].test_func, set_up, tear_down, rig};
    }
    free(id);
}

int rig_run(const struct CMUnitTest *tests, size_t count, const char *pattern)
{
    setenv("RUSTICL_ENABLE", "llvmpipe", 0);

    DeviceList *lists = NULL;
    size_t list_count = 0;
    Rig *rigs = NULL;
    size_t rig_count = 0;
    for (const Backend *const *backend = BACKENDS; *backend; backend++) {
        backend_configure(*backend);
        DeviceList list = APPEND(lists, list_count) = backend_list(*backend);
        for (size_t i = 0; i < list.count; i++)
            APPEND(rigs, rig_count).info = &list.devices[i];
    }

    Plan plan = {0};
    for (size_t i = 0; i < rig_count; i++)
        plan_device(&plan, &rigs[i], tests, count);

    const struct CMUnitTest none = cmocka_unit_test(some_device);
    cmocka_set_test_filter(pattern);
    int failures = _cmocka_run_group_tests("devices", plan.count ? plan.tests : &none,
                                           plan.count ? plan.count : 1, NULL, NULL);

    for (size_t i = 0; i < plan.count; i++)
        free(plan.names[i]);
    for (size_t i = 0; i < rig_count; i++)
        device_close(rigs[i].device);
    free(plan.names);
    free(plan.tests);
    free(rigs);
    free(lists);
    return failures != 0;
}
