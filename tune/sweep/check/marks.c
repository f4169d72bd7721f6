#include "tune/sweep/check/marks.h"

#include <math.h>
#include <string.h>

#include "core/integers.h"
#include "core/parallel.h"
#include "core/temp.h"

typedef struct {
    const Argument *argument;
    size_t bytes;
    char *values;
} Marking;

/* Two memories must get different marks, or else a copy from one to the other would not show. */
static Random random_for(const Marking *marking, LoopPart part)
{
    return random_after((Random){marking->argument->recorded.owner + 1}, part.from);
}

static bool was_left(const Marking *marking, size_t at, size_t bytes)
{
    const char *after = marking->argument->recorded.after;
    return !after || memcmp(after + at, marking->values + at, bytes) == 0;
}

/* No value grows past 1 or its own size, since the kernel may index by it. */
static void mark_floats(void *context, LoopPart part)
{
    const Marking *marking = context;
    const Element *element = marking->argument->element;
    Random random = random_for(marking, part);
    for (size_t at = part.from * element->bytes; at < part.to * element->bytes;
         at += element->bytes) {
        double value = element_load_float(element, marking->values + at);
        double factor = 0.25 + 0.5 * random_unit(&random);
        if (isfinite(value) && !float_looks_like_integer(element, value) &&
            was_left(marking, at, element->bytes))
            element_store_float(element, factor * (value == 0 ? 1 : value), marking->values + at);
    }
}

/* Only the lowest of each 8 bytes changes, since they may be one number. Pointers stay, and so do
 * some zeros, at which a search of a hash table may end. */
static void mark_integers(void *context, LoopPart part)
{
    const Marking *marking = context;
    Random random = random_for(marking, part);
    for (size_t at = part.from * sizeof(uint64_t); at < part.to * sizeof(uint64_t);
         at += sizeof(uint64_t)) {
        uint64_t word = 0;
        size_t bytes = min_u64(sizeof word, marking->bytes - at);
        memcpy(&word, marking->values + at, bytes);

        uint64_t step = random_next(&random) % 4;
        bool may_be_pointer = marking->argument->recorded.is_linked && word >> 32 && !(word >> 49);
        if (may_be_pointer || (word && !marking->argument->recorded.after) ||
            !was_left(marking, at, bytes))
            continue;

        word = (uint8_t)word < step ? word + step : word - step;
        memcpy(marking->values + at, &word, bytes);
    }
}

void marks_set(const Argument *argument, size_t bytes, char *values)
{
    /* Smaller memory, and a variable, more likely hold settings or a lock than data. */
    const size_t least_data_bytes = 256;

    const RecordedArgument *recorded = &argument->recorded;
    Marking marking = {argument, bytes, NULL};
    marking.values = values;
    if (argument->element->kind == NUMBER_FLOAT)
        parallel_loop(bytes / argument->element->bytes, mark_floats, &marking);
    else if (recorded->after || (bytes >= least_data_bytes && !recorded->variable))
        parallel_loop(round_up(bytes, sizeof(uint64_t)) / sizeof(uint64_t), mark_integers,
                      &marking);
}

/* Where the launch changed every value, and made each from a few items, nothing can be hidden. */
static bool is_needed(const Inquiry *inquiry)
{
    const Expected *given = inquiry->given;
    bool may_hide = false;
    for (size_t i = 0; i < given->count; i++) {
        const Standard *standard = &given->standards[i];
        may_hide =
            may_hide || (given->copies[i] && (standard->survey.changed < standard->output.count ||
                                              inquiry->facts[i].terms >= MANY_TERMS));
    }

    bool has_other = false;
    for (const Member *at = inquiry->members; at < inquiry->members + inquiry->count; at++)
        has_other = has_other || (member_is_open(at) && at->launch != given->source);
    return may_hide && has_other && !inquiry->trials->given_input_only;
}

/* Runs a copy of the launch, so that a difference which may be rounding leaves no trace. */
static bool run_marked(const Inquiry *inquiry, Expected *marked, Candidate *copy, Error *error)
{
    size_t count = marked->count;
    Inquiry one = {inquiry->trials,
                   inquiry->given,
                   &(Member){.launch = copy},
                   1,
                   temp_array(count, sizeof(BufferFacts)),
                   temp_array(count, sizeof(bool))};
    for (size_t i = 0; i < count; i++)
        one.facts[i].is_compared = true;
    return inquiry_compare(&one, marked, 1, error);
}

static bool compare_members(const Inquiry *inquiry, Expected *marked, Error *error)
{
    /* Marks may give a kernel a race, and then they show nothing. */
    Candidate source = *marked->source;
    source.is_copy = true;
    if (!run_marked(inquiry, marked, &source, error))
        return false;
    if (!member_is_open(&(Member){.launch = &source}))
        return true;

    for (const Member *at = inquiry->members; at < inquiry->members + inquiry->count; at++) {
        Candidate copy = *at->launch;
        if (!member_is_open(at) || at->launch == marked->source)
            continue;
        if (!run_marked(inquiry, marked, &copy, error))
            return false;
        if (!member_is_open(&(Member){.launch = &copy}))
            *at->launch = copy;
    }
    return true;
}

bool marks_compare(const Inquiry *inquiry, Error *error)
{
    if (!is_needed(inquiry))
        return true;

    Expected marked;
    bool ok = expected_make(&marked, inquiry->trials, inquiry->given->source,
                            (Input){FLOATS_AS_GIVEN, .kept_share = 1, .is_marked = true}, error) &&
              (!marked.count || compare_members(inquiry, &marked, error));
    expected_release(&marked);
    return ok && buffers_load(inquiry->trials->buffers, GIVEN_INPUT, error);
}
