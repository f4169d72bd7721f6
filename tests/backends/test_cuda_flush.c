/* The CUDA backend on the stand-in driver, which holds launches back as WDDM does. */
#include <dlfcn.h>
#include <stdlib.h>

#include "backends/backend.h"
#include "core/text.h"
#include "tests/support/testing.h"

extern const Backend cuda_backend;
extern const ProgramSource conformance_program;

/* Once it is loaded, it is what the backend gets for libcuda.so.1. */
static void *load_stand_in(void)
{
    const char *build = getenv("WGPROBE_BUILD");
    char *path = text_format("%s/tests/drivers/libcuda_current.so", build ? build : "build");
    void *library = dlopen(path, RTLD_NOW);
    free(path);
    assert_non_null(library);
    return library;
}

TEST(a_flush_starts_a_held_launch_and_does_not_wait_for_it)
{
    unsetenv("CUDA_VISIBLE_DEVICES");
    void *stand_in = load_stand_in();
    const int *held = dlsym(stand_in, "stand_in_held_launches");
    const int *running = dlsym(stand_in, "stand_in_running_launches");

    Error error;
    DeviceList list = backend_list(&cuda_backend);
    Device *device = device_open(&list.devices[0], &error);
    Queue *queue = queue_create(device, (QueueParams){0}, &error);
    Program *program =
        program_build(device, &(ProgramParams){.source = &conformance_program}, &error);
    Launch launch = {.kernel = kernel_create(program, "keep_ids", &error),
                     .global = shape_1d(1),
                     .local = shape_1d(1)};

    assert_true(queue_launch(queue, &launch, &error));
    assert_int_equal(*held, 1);
    assert_true(queue_flush(queue, &error));
    assert_int_equal(*held, 0);
    assert_int_equal(*running, 1);

    setenv("FAULT_CALL", "cuStreamQuery", 1);
    setenv("FAULT_ACTION", "fail", 1);
    setenv("FAULT_STATUS", "702", 1);
    assert_false(queue_flush(queue, &error));
    assert_contains(error.message, "cuStreamQuery gave CUDA_ERROR_LAUNCH_TIMEOUT");

    device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flush_starts_a_held_launch_and_does_not_wait_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
