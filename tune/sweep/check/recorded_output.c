#include "tune/sweep/check/recorded_output.h"

#include <math.h>
#include <string.h>

#include "core/alloc.h"
#include "tune/sweep/job/recorded.h"

#define NOT_REPEATED "repeating it does not give the recorded output: "

static bool check_buffer(Expected *expected, Trials *trials, size_t index, Error *error)
{
    const GuardedBuffer *buffer = &trials->buffers->all[index];
    const char *after = buffer->argument->recorded.after;
    const char *name = recorded_memory_name(buffer->argument);
    if (buffer->compare_by == COMPARE_IGNORE || (!after && !expected->copies[index]))
        return true;
    if (!after || !expected->copies[index])
        return error_unsupported(error, NOT_REPEATED "%s changed only %s", name,
                                 after ? "in the program" : "here");

    size_t bytes = buffer->data->bytes;
    if (buffer->compare_by == COMPARE_IN_PLACE &&
        memcmp(after, expected->standards[index].output.values, bytes) == 0)
        return true;

    Output recorded = output_take(buffer->argument, buffer->compare_by,
                                  memcpy(alloc_array(bytes, 1), after, bytes), bytes);
    Tolerance tolerance = {trials->candidates->job->tolerance, 1, 0};
    Difference difference;
    bool ok =
        expected_difference(expected, trials, index, &recorded, tolerance, &difference, error);
    output_free(&recorded);

    if (!ok || difference.match <= MATCH_NEAR)
        return ok;

    Example example = difference.example;
    const char *item = buffer->argument->item_bytes == 1 ? "byte" : "element";
    return error_unsupported(error,
                             NOT_REPEATED
                             "%s was %.9g, and is %.9g. It has a race, the order of its "
                             "atomics shows, other work changed its memory meanwhile, or it reads "
                             "what is not kept, such as a texture",
                             compare_place_words(buffer->compare_by, example.element, item, name),
                             example.found, example.expected);
}

bool recorded_output_check(Expected *expected, Trials *trials, Error *error)
{
    for (size_t i = 0; i < expected->count; i++) {
        if (!check_buffer(expected, trials, i, error))
            return false;
    }
    return true;
}

bool recorded_output_refuse(Checked checked, const Argument *owner, Error *error)
{
    if (checked == UNCHECKED_NO_OUTPUT)
        return error_unsupported(error, "the kept launch changed no memory, so nothing would show "
                                        "another launch to be wrong");
    if (checked == UNCHECKED_OUTPUTS_VARY)
        return error_unsupported(error,
                                 "%s differs from one run to the next. It has a race, the "
                                 "order of its atomics shows, or it reads what it was not given",
                                 recorded_memory_name(owner));
    return error_unsupported(error,
                             "the kept launch writes %s %s, which would hide an "
                             "error; record it on other data",
                             checked == UNCHECKED_CONSTANT ? "one value all over"
                                                           : "mostly infinities or NaN to",
                             recorded_memory_name(owner));
}
