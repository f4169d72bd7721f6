/* Transfers between the host and the simulated device. */
#include "tests/support/simulated_state.h"

#include <math.h>

bool simulated_pin(Pinned *pinned, Error *error UNUSED)
{
    pinned->memory = pinned->base.handle = alloc_array(pinned->bytes, 1);
    ((State *)pinned->base.device->handle)->pinned = *pinned;
    return true;
}

/* Books the engine, and returns how many bytes arrive. */
static size_t transfer(Queue *queue, bool downloads, const void *host, size_t bytes)
{
    State *state = queue->base.device->handle;
    const SimulatedLink *link = &state->simulation->link;
    bool pinned = (uintptr_t)host - (uintptr_t)state->pinned.memory < state->pinned.bytes;

    state->transfer_repeats = bytes == state->last_transfer_bytes ? state->transfer_repeats + 1 : 0;
    state->last_transfer_bytes = bytes;
    double pageable_gbps =
        link->pageable_gbps / (state->transfer_repeats < link->cold_passes ? 2 : 1);

    double *free_us = &state->engine_free_us[downloads && !link->half_duplex];
    double queued_us = state->now_us - (link->copies_wait ? 0 : state->unfinished_kernel_us);
    *free_us =
        fmax(*free_us, queued_us + link->latency_us) +
        simulated_disturb(state, (double)bytes / (pinned ? link->gbps : pageable_gbps) / 1e3);
    return link->loses_last_page && pinned && !downloads && bytes > 4096 ? bytes - 4096 : bytes;
}

/* Only the last word of each page is moved, to keep tests quick. */
static bool copy_pages(void *to, const void *from, size_t bytes)
{
    for (size_t word = 1023; word < bytes / sizeof(uint32_t); word += 1024)
        ((uint32_t *)to)[word] = ((const uint32_t *)from)[word];
    return true;
}

bool simulated_upload(Queue *queue, Buffer *buffer, const void *from, size_t bytes,
                      Error *error UNUSED)
{
    return copy_pages(buffer->base.handle, from, transfer(queue, false, from, bytes));
}

bool simulated_download(Queue *queue, const Buffer *buffer, void *to, size_t bytes,
                        Error *error UNUSED)
{
    return copy_pages(to, buffer->base.handle, transfer(queue, true, to, bytes));
}
