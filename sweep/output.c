#include "sweep/output.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "backends/device_set.h"
#include "core/alloc.h"
#include "core/integers.h"
#include "core/text.h"

static const Element *element_of(const Buffers *buffers, size_t argument)
{
    return buffers->job->arguments.arguments[argument].element;
}

/* A kernel that only nudges its values, as a small time step does, may change them by less than
 * their type's tolerance. A launch that left them alone would then pass. */
static double tolerance_of(const Buffers *buffers, const Element *element, double relative_change)
{
    const double share_of_change = 0.1;
    const double last_places = 4;

    if (!isnan(buffers->job->tolerance))
        return buffers->job->tolerance;
    return fmin(element->tolerance, fmax(share_of_change * relative_change,
                                         ldexp(last_places, -element->fraction_bits)));
}

static CompareAs compare_as(const Element *element)
{
    if (element->kind != NUMBER_FLOAT)
        return AS_BITS;
    return element->bytes == sizeof(double)    ? AS_DOUBLE
           : element->bytes == sizeof(float)   ? AS_FLOAT
           : text_equal(element->name, "half") ? AS_HALF
                                               : AS_BFLOAT16;
}

/* A buffer that has no kept output must hold its input, bit for bit. */
static bool compare_all(const Buffers *buffers, const Output *expected, Tally *tallies,
                        Error *error)
{
    for (uint32_t i = 0; i < MAX_ARGS; i++) {
        const GuardedBuffer *buffer = &buffers->of[i];
        if (!buffer->data)
            continue;

        const Element *element = element_of(buffers, i);
        uint64_t words = buffer->input->bytes / WORD_BYTES;
        size_t bytes_over = buffer->input->bytes - buffer->data->bytes;
        Launch launch = {
            .args = {arg_buffer(buffer->whole), arg_ulong(buffer->guard_bytes / WORD_BYTES),
                     arg_ulong(words), arg_uint(UINT32_MAX >> bytes_over * 8),
                     arg_buffer(expected->of[i] ? expected->of[i] : buffer->input),
                     arg_uint(expected->of[i] ? compare_as(element) : AS_BITS),
                     arg_float(expected->tolerance[i]), arg_float(expected->typical[i]),
                     arg_buffer(buffers->kernels->tallies), arg_uint(i)}};
        if (!word_kernels_launch(buffers->kernels, KERNEL_COMPARE, words, launch, error))
            return false;
    }
    return word_kernels_collect(buffers->kernels, tallies, error);
}

/* The 4 KiB of `from` that hold this word, as far as they lie before `end`. */
typedef struct {
    char bytes[SUB_BUFFER_ALIGNMENT];
    size_t start;
    size_t length;
} Page;

static bool read_page(const Buffers *buffers, Buffer *from, size_t offset, size_t end,
                      uint64_t word, Page *page, Error *error)
{
    page->start = word * WORD_BYTES / sizeof page->bytes * sizeof page->bytes;
    page->length = min_u64(sizeof page->bytes, end - page->start);

    Buffer *part = sub_buffer_create(from, offset + page->start, page->length, error);
    bool ok =
        part && buffer_read(buffers->kernels->lab->queue, part, page->bytes, page->length, error);
    if (part)
        resource_release(&part->base);
    return ok;
}

/* The median size of the values that the launch changed, around the first of them, and the
 * tolerance that suits their changes. */
static bool find_typical(const Buffers *buffers, Output *output, size_t argument, uint64_t word,
                         Error *error)
{
    const Element *element = element_of(buffers, argument);
    const GuardedBuffer *buffer = &buffers->of[argument];
    Page before;
    Page after;
    if (!read_page(buffers, buffer->input, 0, buffer->data->bytes, word, &before, error) ||
        !read_page(buffers, output->of[argument], 0, buffer->data->bytes, word, &after, error))
        return false;

    double sizes[sizeof after.bytes / 2];
    double changes[sizeof after.bytes / 2];
    size_t count = 0;
    for (size_t at = 0; at < after.length; at += element->bytes) {
        long double value = element_load(element, after.bytes + at);
        long double change = value - element_load(element, before.bytes + at);
        if (change != 0 && value != 0 && isfinite(value)) {
            changes[count] = fmin((double)fabsl(change / value), 1);
            sizes[count++] = fabs((double)value);
        }
    }

    /* Few values may be of different kinds, and a huge one stands for infinity. */
    const size_t enough = 16;
    double median = count >= enough ? stats_median(sizes, count) : 0;
    output->typical[argument] = median < sqrt((double)FLT_MAX) ? (float)median : 0;
    output->tolerance[argument] =
        (float)tolerance_of(buffers, element, count >= enough ? stats_median(changes, count) : 1);
    return true;
}

/* With no limit on the tolerance, only a NaN differs from the input. */
static bool count_nans(const Buffers *buffers, Tally *nans, Error *error)
{
    Output input = {0};
    for (size_t i = 0; i < MAX_ARGS; i++) {
        input.of[i] = buffers->of[i].input;
        input.tolerance[i] = HUGE_VALF;
        input.typical[i] = 1;
    }
    return compare_all(buffers, &input, nans, error);
}

bool output_keep(const Buffers *buffers, Output *output, Error *error)
{
    const Lab *lab = buffers->kernels->lab;
    Tally tallies[TALLY_SLOTS];
    Tally nans[TALLY_SLOTS];
    *output = (Output){0};
    if (!compare_all(buffers, output, tallies, error) || !count_nans(buffers, nans, error))
        return false;

    for (size_t i = 0; i < MAX_ARGS; i++) {
        const GuardedBuffer *buffer = &buffers->of[i];
        if (tallies[i].count == 0)
            continue;

        output->changed |= UINT32_C(1) << i;
        output->has_numbers = output->has_numbers || element_of(buffers, i)->kind != NUMBER_FLOAT ||
                              nans[i].count < tallies[i].count;
        output->changed_words += tallies[i].count;
        output->of[i] = buffer_create(lab->device, buffer->input->bytes, error);
        if (!output->of[i] ||
            !buffer_copy(lab->queue, buffer->data, output->of[i], buffer->data->bytes, error))
            return error_wrap(error, "keeping the output to check other launches against");
        if (element_of(buffers, i)->kind == NUMBER_FLOAT &&
            !find_typical(buffers, output, i, tallies[i].first, error))
            return false;
    }
    return queue_finish(lab->queue, error);
}

void output_release(Output *output)
{
    for (size_t i = 0; i < MAX_ARGS; i++) {
        if (output->of[i])
            resource_release(&output->of[i]->base);
        output->of[i] = NULL;
    }
}

bool output_compare(const Buffers *buffers, const Output *expected, Difference *difference,
                    Error *error)
{
    Tally tallies[TALLY_SLOTS];
    if (!compare_all(buffers, expected, tallies, error))
        return false;

    *difference = (Difference){0};
    for (size_t i = MAX_ARGS; i-- > 0;) {
        if (tallies[i].count)
            *difference = (Difference){true, i, tallies[i].first};
    }
    return true;
}

bool output_example(const Buffers *buffers, const Output *expected, Difference difference,
                    Example *example, Error *error)
{
    const Element *element = element_of(buffers, difference.argument);
    const GuardedBuffer *buffer = &buffers->of[difference.argument];
    Buffer *kept = expected->of[difference.argument];
    size_t end = buffer->data->bytes;
    Page found;
    Page wanted;
    if (!read_page(buffers, buffer->whole, buffer->guard_bytes, end, difference.word, &found,
                   error) ||
        !read_page(buffers, kept ? kept : buffer->input, 0, end, difference.word, &wanted, error))
        return false;

    /* Of a word's small elements, the one that differs most. */
    size_t first = (difference.word * WORD_BYTES - found.start) / element->bytes * element->bytes;
    for (size_t at = first; at < first + WORD_BYTES && at < found.length; at += element->bytes) {
        size_t index = (found.start + at) / element->bytes;
        Example here = {(double)index, (double)element_load(element, found.bytes + at),
                        (double)element_load(element, wanted.bytes + at)};
        if (at == first ||
            !(fabs(here.found - here.expected) <= fabs(example->found - example->expected)))
            *example = here;
    }
    return true;
}

bool output_vary_input(const Buffers *buffers, const Output *output, size_t argument, Error *error)
{
    /* Even, to keep the halves of 64-bit values together. */
    const uint64_t shift = 6;

    const GuardedBuffer *buffer = &buffers->of[argument];
    uint64_t words = buffer->data->bytes / WORD_BYTES;
    Launch launch = {.args = {arg_buffer(buffer->whole),
                              arg_ulong(buffer->guard_bytes / WORD_BYTES), arg_ulong(words),
                              arg_buffer(buffer->input), arg_buffer(output->of[argument]),
                              arg_ulong(words > shift ? shift : 0)}};
    return word_kernels_launch(buffers->kernels, KERNEL_VARY_CHANGED, words, launch, error) &&
           queue_finish(buffers->kernels->lab->queue, error);
}
