#include "probes/chain/steps.h"

#include <math.h>
#include <string.h>

#include "core/integers.h"
#include "core/random.h"

extern const ProgramSource chain_program;
extern const ProgramSource chain_from_device_program;

/* CUDA holds 2,048 pending launches from the device. */
const uint32_t CHAIN_LENGTHS[CHAIN_LENGTH_COUNT] = {SHORTEST_CHAIN, 4, 16, 64, 256};

enum {
    WANTED_GROUP_SIZE = 256,
    BUFFER_BYTES = CHAIN_ITEMS * sizeof(uint32_t)
};

struct Chain {
    Device *device;
    Program *program;
    Kernel *empty;
    Kernel *add;
    Kernel *multiply;
    uint64_t group_size;

    Queue *queues[2];
    Event *events[2];
    Buffer *a;
    Buffer *b;
    Buffer *sum;
    Buffer *product;
    Buffer *copy;

    /* Made on first use. */
    Graph *graphs[CHAIN_LENGTH_COUNT];
    Kernel *launcher;
    Kernel *early[2]; /* add and multiply, for programmatic dependent launch */

    /* What keeps the device busy while the host queues a chain: `blocker`, so many times. */
    Launch blocker;
    uint32_t blocker_count;
    double blocked_us;

    uint32_t expected[CHAIN_LENGTH_COUNT][CHAIN_ITEMS];
};

/* Multiplying by an odd `a` loses no bits, so a missing or reordered step changes the result. */
static bool write_inputs(Chain *chain, Error *error)
{
    uint32_t a[CHAIN_ITEMS];
    uint32_t b[CHAIN_ITEMS];
    Random random = {0};

    for (size_t i = 0; i < CHAIN_ITEMS; i++) {
        a[i] = (uint32_t)random_next(&random) | 1;
        b[i] = (uint32_t)random_next(&random);

        uint32_t x = a[i];
        uint32_t steps = 0;
        for (size_t length = 0; length < CHAIN_LENGTH_COUNT; length++) {
            for (; steps < CHAIN_LENGTHS[length]; steps += 2)
                x = (x + b[i]) * a[i];
            chain->expected[length][i] = x;
        }
    }
    return buffer_write(chain->queues[0], chain->a, a, sizeof a, error) &&
           buffer_write(chain->queues[0], chain->b, b, sizeof b, error);
}

static bool create_kernels(Chain *chain, Error *error)
{
    Program *program =
        program_build(chain->device, &(ProgramParams){.source = &chain_program}, error);
    chain->program = program;
    chain->empty = program ? kernel_create(program, "chain_empty", error) : NULL;
    chain->add = chain->empty ? kernel_create(program, "chain_add", error) : NULL;
    chain->multiply = chain->add ? kernel_create(program, "chain_multiply", error) : NULL;
    if (!chain->multiply)
        return false;

    uint64_t allowed =
        min_u64(chain->add->limits.max_group_size, chain->multiply->limits.max_group_size);
    chain->group_size = largest_divisor(CHAIN_ITEMS, min_u64(allowed, WANTED_GROUP_SIZE));
    return true;
}

static bool create_resources(Chain *chain, Error *error)
{
    Buffer **buffers[] = {&chain->a, &chain->b, &chain->sum, &chain->product, &chain->copy};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        *buffers[i] = buffer_create(chain->device, BUFFER_BYTES, error);
        if (!*buffers[i])
            return false;
    }

    for (size_t i = 0; i < COUNT_OF(chain->queues); i++) {
        chain->queues[i] = queue_create(chain->device, (QueueParams){0}, error);
        chain->events[i] = chain->queues[i] ? event_create(chain->device, error) : NULL;
        if (!chain->events[i])
            return false;
    }
    return true;
}

Chain *chain_new(Lab *lab, Error *error)
{
    Chain *chain = temp_array(1, sizeof *chain);
    chain->device = lab->device;
    chain->blocker = lab->calibration;
    bool ready = create_kernels(chain, error) && create_resources(chain, error) &&
                 write_inputs(chain, error);
    return ready ? chain : NULL;
}

Launch chain_empty_launch(const Chain *chain)
{
    return (Launch){.kernel = chain->empty, .global = shape_1d(1), .local = shape_1d(1)};
}

static Buffer *output_of(const Chain *chain, uint32_t step)
{
    return step % 2 ? chain->product : chain->sum;
}

static Launch step_launch(const Chain *chain, Link link, uint32_t step)
{
    const Buffer *input = link == LINK_COPY ? chain->copy : output_of(chain, step + 1);
    Kernel *plain = step % 2 ? chain->multiply : chain->add;
    return (Launch){
        .kernel = link == LINK_DEPENDENT ? chain->early[step % 2] : plain,
        .starts_early = link == LINK_DEPENDENT,
        .global = shape_1d(CHAIN_ITEMS),
        .local = shape_1d(chain->group_size),
        .args = {arg_buffer(step == 0 ? chain->a : input),
                 arg_buffer(step % 2 ? chain->a : chain->b), arg_buffer(output_of(chain, step))},
    };
}

static bool launch_step(Chain *chain, Link link, uint32_t step, Error *error)
{
    Queue *queue = chain->queues[link == LINK_EVENTS ? step % 2 : 0];
    Launch launch = step_launch(chain, link, step);
    if (link == LINK_EVENTS) {
        launch.after = step > 0 ? chain->events[(step + 1) % 2] : NULL;
        launch.signal = chain->events[step % 2];
    }

    if (step > 0 && link == LINK_COPY &&
        !buffer_copy(queue, output_of(chain, step - 1), chain->copy, BUFFER_BYTES, error))
        return false;
    if (step > 0 && link == LINK_HOST_WAIT && !queue_finish(queue, error))
        return false;
    return queue_launch(queue, &launch, error);
}

static bool launch_from_device(Chain *chain, uint32_t steps, Error *error)
{
    Launch launch = {
        .kernel = chain->launcher,
        .global = shape_1d(1),
        .local = shape_1d(1),
        .args = {arg_buffer(chain->a), arg_buffer(chain->b), arg_buffer(chain->sum),
                 arg_buffer(chain->product), arg_uint(steps),
                 arg_uint((uint32_t)(CHAIN_ITEMS / chain->group_size)),
                 arg_uint((uint32_t)chain->group_size)},
    };
    return queue_launch(chain->queues[0], &launch, error);
}

static bool launch_all(Chain *chain, Link link, size_t length, Error *error)
{
    if (link == LINK_GRAPH)
        return graph_launch(chain->queues[0], chain->graphs[length], error);
    if (link == LINK_FROM_DEVICE)
        return launch_from_device(chain, CHAIN_LENGTHS[length], error);

    for (uint32_t step = 0; step < CHAIN_LENGTHS[length]; step++) {
        if (!launch_step(chain, link, step, error))
            return false;
    }
    return true;
}

static bool record_graph(Chain *chain, size_t length, Error *error)
{
    uint32_t steps = CHAIN_LENGTHS[length];
    Launch *launches = temp_array(steps, sizeof *launches);
    for (uint32_t step = 0; step < steps; step++)
        launches[step] = step_launch(chain, LINK_GRAPH, step);

    chain->graphs[length] = graph_record(chain->queues[0], launches, steps, error);
    return chain->graphs[length] != NULL;
}

/* The device runtime has no PTX, so a card newer than the build refuses it. */
static bool build_launcher(Chain *chain, Error *error)
{
    if (!device_info(chain->device)->features.launch_from_device)
        return error_unsupported(error, "launches from the device need CUDA and a whole card");

    Program *program =
        program_build(chain->device, &(ProgramParams){.source = &chain_from_device_program}, error);
    chain->launcher = program ? kernel_create(program, "chain_launch", error) : NULL;
    return chain->launcher || error_unsupported(error, "%s", error->message);
}

/* The kernels exist only in code that was compiled for Hopper or later. */
static bool create_early_kernels(Chain *chain, Error *error)
{
    if (!device_info(chain->device)->features.dependent_launch)
        return error_unsupported(error, "it needs CUDA and a card from Hopper on");

    chain->early[0] = kernel_create(chain->program, "chain_add_early", error);
    chain->early[1] =
        chain->early[0] ? kernel_create(chain->program, "chain_multiply_early", error) : NULL;
    return chain->early[1] || error_unsupported(error, "this build has no code for it");
}

bool chain_set_head_start(Chain *chain, double wanted_us, Error *error)
{
    const int runs = 2;

    double each_us = HUGE_VAL;
    for (int run = 0; run < runs; run++) {
        LaunchTimes times;
        if (!queue_run(chain->queues[0], &chain->blocker, &times, error))
            return false;
        each_us = fmin(each_us, times.host_us);
    }
    chain->blocker_count = (uint32_t)ceil(wanted_us / each_us);
    chain->blocked_us = chain->blocker_count * each_us;
    return true;
}

static bool prepare(Chain *chain, Link link, size_t length, Error *error)
{
    if (link == LINK_GRAPH && !chain->graphs[length] && !record_graph(chain, length, error))
        return false;
    if (link == LINK_FROM_DEVICE && !chain->launcher && !build_launcher(chain, error))
        return false;
    if (link == LINK_DEPENDENT && !chain->early[1] && !create_early_kernels(chain, error))
        return false;
    return buffer_clear(chain->queues[0], chain->product, error);
}

static bool check_output(Chain *chain, Link link, size_t length, Error *error)
{
    uint32_t output[CHAIN_ITEMS];
    if (!buffer_read(chain->queues[0], chain->product, output, sizeof output, error))
        return false;

    return memcmp(output, chain->expected[length], sizeof output) == 0 ||
           error_set(error, "a chain of %u steps (%s) gave a wrong result", CHAIN_LENGTHS[length],
                     LINK_NAMES[link]);
}

/* Queues the chain behind the blockers. `*ahead` tells whether that was done before they ended. */
static bool launch_behind_blockers(Chain *chain, Link link, size_t length, bool *ahead,
                                   Error *error)
{
    /* The blockers' measured time includes a launch and a wait for each. */
    const double sure_share = 0.8;

    double started_us = device_host_clock_us(chain->device);
    for (uint32_t i = 0; i < chain->blocker_count; i++) {
        if (!queue_launch(chain->queues[0], &chain->blocker, error))
            return false;
    }
    if (!queue_flush(chain->queues[0], error) || !launch_all(chain, link, length, error) ||
        !queue_flush(chain->queues[0], error))
        return false;

    *ahead = device_host_clock_us(chain->device) - started_us < sure_share * chain->blocked_us;
    return true;
}

bool chain_run(Chain *chain, Link link, size_t length, double *time_us, Error *error)
{
    const int attempts = 6;

    bool blocked = link == LINK_QUEUED || link == LINK_DEPENDENT;
    for (int attempt = 0; attempt < attempts; attempt++) {
        if (!prepare(chain, link, length, error))
            return false;

        /* Lengths are even, so a chain across queues ends on the second. */
        bool ahead = true;
        double started_us = device_host_clock_us(chain->device);
        bool launched = blocked ? launch_behind_blockers(chain, link, length, &ahead, error)
                                : launch_all(chain, link, length, error);
        if (!launched || !queue_finish(chain->queues[link == LINK_EVENTS ? 1 : 0], error))
            return false;

        *time_us = device_host_clock_us(chain->device) - started_us;
        if (ahead)
            return check_output(chain, link, length, error);
    }
    return error_unsupported(error, "the host could not queue the chain ahead of the device");
}
