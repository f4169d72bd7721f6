#include "probes/barrier/ring.h"

#include <string.h>

#include "harness/timing/builtins.h"
#include "probes/residency/resident_count.h"

extern const ProgramSource barrier_program;

enum {
    GROUP_SIZE = 256
};

/* The words of the state, and the update's factors, as in kernel.cl. */
enum {
    COUNTER,
    ARRIVED = 32,
    FINISHED,
    POLLS_LEFT,
    CELLS = 64,
    CELL_WORDS = 16
};
static const uint32_t GAVE_UP = UINT32_C(1) << 31;
static const uint32_t OWN_FACTOR = 69069;
static const uint32_t NEXT_FACTOR = 2;

struct Ring {
    Lab *lab;
    Kernel *plain;
    Kernel *cooperative; /* NULL without cooperative launch */
    bool has_ptx;
    uint64_t group_size;
    Buffer *buffer;
    uint32_t *state;
    uint32_t *answer;
};

static size_t state_bytes(uint64_t groups)
{
    return (CELLS + groups * CELL_WORDS) * sizeof(uint32_t);
}

static uint32_t first_value(uint64_t cell)
{
    return (uint32_t)(cell * cell + 1);
}

/* Does the kernel's update on the host. `cells` needs room for `groups` + 1 values. */
static void compute_answer(uint32_t *cells, uint64_t groups, uint32_t steps)
{
    for (uint64_t cell = 0; cell < groups; cell++)
        cells[cell] = first_value(cell);

    for (uint32_t step = 0; step < steps; step++) {
        cells[groups] = cells[0];
        for (uint64_t cell = 0; cell < groups; cell++)
            cells[cell] = OWN_FACTOR * cells[cell] + NEXT_FACTOR * cells[cell + 1] + step;
    }
}

static bool reset(Ring *ring, uint64_t groups, Error *error)
{
    memset(ring->state, 0, state_bytes(groups));
    for (uint64_t cell = 0; cell < groups; cell++)
        ring->state[CELLS + cell * CELL_WORDS] = first_value(cell);
    return buffer_write(ring->lab->queue, ring->buffer, ring->state, state_bytes(groups), error);
}

static bool launch_steps(const Ring *ring, RingJob job, Error *error)
{
    bool cooperative = job.kind == BARRIER_COOPERATIVE;
    bool relaunch = job.kind == BARRIER_RELAUNCH && !job.no_barrier;
    uint64_t participants = relaunch || job.no_barrier ? 0 : job.groups + job.expects_extra_group;
    uint32_t steps_each = relaunch ? 1 : job.steps;

    Launch launch = {
        cooperative ? ring->cooperative : ring->plain,
        shape_1d(job.groups * ring->group_size),
        shape_1d(ring->group_size),
        .args = {arg_buffer(ring->buffer), arg_uint(0), arg_uint(steps_each),
                 arg_uint((uint32_t)participants), arg_uint(job.polls)},
        .cooperative = cooperative,
    };

    for (uint32_t i = 0; i < (relaunch ? job.steps : 1); i++) {
        launch.args[1] = arg_uint(i);
        if (!queue_launch(ring->lab->queue, &launch, error))
            return false;
    }
    return queue_finish(ring->lab->queue, error);
}

static uint64_t count_wrong_cells(Ring *ring, RingJob job)
{
    if (ring->state[FINISHED] != job.groups * job.steps)
        return job.groups;

    compute_answer(ring->answer, job.groups, job.steps);
    const uint32_t *cells = ring->state + CELLS + job.steps % 2;
    uint64_t wrong = 0;
    for (uint64_t cell = 0; cell < job.groups; cell++)
        wrong += cells[cell * CELL_WORDS] != ring->answer[cell];
    return wrong;
}

bool ring_run(Ring *ring, RingJob job, RingOutcome *outcome, Error *error)
{
    const Lab *lab = ring->lab;
    if (job.kind == BARRIER_COOPERATIVE && !ring->cooperative)
        return error_unsupported(error, "the device has no cooperative launch");
    if (!reset(ring, job.groups, error))
        return false;

    double started_us = device_host_clock_us(lab->device);
    if (!launch_steps(ring, job, error))
        return false;
    double time_us = device_host_clock_us(lab->device) - started_us;

    if (!buffer_read(lab->queue, ring->buffer, ring->state, state_bytes(job.groups), error))
        return false;
    *outcome = (RingOutcome){
        .time_us = time_us,
        .gave_up = (ring->state[COUNTER] & GAVE_UP) != 0,
        .cut_short = ring->state[POLLS_LEFT] > 0,
        .arrived = ring->state[ARRIVED],
        .wrong_cells = job.unchecked ? 0 : count_wrong_cells(ring, job),
    };
    return true;
}

static bool create_kernels(Ring *ring, Error *error)
{
    const Lab *lab = ring->lab;
    Program *program = builtins_build_ptx(lab, &barrier_program, &ring->has_ptx, error);
    ring->plain = program ? kernel_create(program, "update_ring", error) : NULL;
    if (!ring->plain || !lab->info->features.cooperative_launch)
        return ring->plain != NULL;

    ring->cooperative = kernel_create(program, "update_ring_cooperative", error);
    return ring->cooperative != NULL;
}

static bool choose_group_size(Ring *ring, Error *error)
{
    RingOutcome outcome;
    ring->group_size = GROUP_SIZE;
    while (!ring_run(ring, (RingJob){BARRIER_RELAUNCH, .groups = 1, .steps = 1}, &outcome, error)) {
        if (!error->unsupported || ring->group_size == 1)
            return false;
        ring->group_size /= 2;
    }
    return true;
}

Ring *ring_new(Lab *lab, Error *error)
{
    Ring *ring = temp_array(1, sizeof *ring);
    *ring = (Ring){
        .lab = lab,
        .buffer = buffer_create(lab->device, state_bytes(COUNT_MAX_GROUPS), error),
        .state = temp_array(1, state_bytes(COUNT_MAX_GROUPS)),
        .answer = temp_array(COUNT_MAX_GROUPS + 1, sizeof *ring->answer),
    };
    bool ready = ring->buffer && create_kernels(ring, error) && choose_group_size(ring, error);
    return ready ? ring : NULL;
}

void ring_describe(const Ring *ring, ProbeResult *result)
{
    probe_result_set_parameter(result, "group_size", (double)ring->group_size);
    json_set_text(result->parameters, "polling", ring->has_ptx ? "volatile load" : "atomic_or");
}
