#include "probes/memory/pass.h"

#include <inttypes.h>

#include "core/integers.h"
#include "core/temp.h"

uint64_t pass_groups(const Pass *pass)
{
    return pass->stream.groups ? pass->stream.groups : pass->amount * GROUPS_PER_BATCH;
}

static uint32_t turns_of(const Pass *pass)
{
    return pass->stream.groups ? (uint32_t)pass->amount : 1;
}

uint64_t pass_bytes(const Pass *pass)
{
    return pass_groups(pass) * pass->stream.group_size * pass->stream.item_bytes * turns_of(pass);
}

Kernel *stream_kernel(Streamer *streamer, Stream stream, Error *error)
{
    size_t width = (size_t)__builtin_ctz(stream.item_bytes / NARROWEST_ITEM_BYTES);
    Kernel **kernel =
        stream.stride ? &streamer->strided_kernel : &streamer->kernels[stream.operation][width];
    if (!*kernel) {
        const char *name =
            temp_format("%s_%" PRIu32, MEMORY_OPERATION_NAMES[stream.operation], stream.item_bytes);
        *kernel = kernel_create(streamer->program, stream.stride ? "read_strided" : name, error);
    }
    return *kernel;
}

/* The size of the type that the kernel's pointer points to. */
static uint64_t element_bytes_of(Stream stream)
{
    if (stream.stride)
        return sizeof(uint32_t);
    return stream.item_bytes == WIDEST_CPU_ITEM_BYTES
               ? sizeof(uint32_t[16])
               : min_u64(stream.item_bytes, sizeof(uint32_t[4]));
}

bool pass_run(Streamer *streamer, const Pass *pass, double *time_us, Error *error)
{
    Stream stream = pass->stream;
    uint64_t element_bytes = element_bytes_of(stream);
    Launch launch = {
        stream_kernel(streamer, stream, error),
        shape_1d(pass_groups(pass) * stream.group_size),
        shape_1d(stream.group_size),
        .args = {arg_buffer(streamer->data), arg_buffer(streamer->tally),
                 arg_uint((uint32_t)(pass->target_bytes / element_bytes)),
                 arg_uint((uint32_t)(pass->start_bytes / element_bytes)),
                 arg_uint((uint32_t)(stream.region_bytes / element_bytes - 1)),
                 arg_uint(turns_of(pass)), arg_uint(pass->key),
                 arg_uint(stream.groups ? 0 : GROUPS_PER_BATCH - 1),
                 stream.stride ? arg_uint(stream.stride) : (Arg){.kind = ARG_END}},
    };

    streamer->expected_turns += (uint32_t)(pass->amount * max_u64(stream.groups, 1));
    return launch.kernel && sampler_time_launch(streamer->lab->sampler, &launch, time_us, error);
}

bool tally_clear(Streamer *streamer, Error *error)
{
    streamer->expected_turns = 0;
    return buffer_clear(streamer->lab->queue, streamer->tally, error);
}

bool tally_check(Streamer *streamer, Tally *tally, Error *error)
{
    if (!buffer_read(streamer->lab->queue, streamer->tally, tally, sizeof *tally, error))
        return false;
    if (tally->turns_done != streamer->expected_turns)
        return error_set(error, "the streaming kernels did not do all their work");
    if (tally->wrong_items)
        return error_set(error, "%" PRIu32 " work-items read other values than were written",
                         tally->wrong_items);
    return tally_clear(streamer, error);
}
