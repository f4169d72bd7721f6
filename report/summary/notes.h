/* Sentences about some of a few results. One that several results share is kept once. */
#pragma once

#include "core/result.h"
#include "report/page.h"
#include "report/summary/sentences.h"

enum {
    NOTES_MAX_RESULTS = 64
};

typedef struct {
    const char *text;
    Tone tone;
    uint64_t results; /* a bit for each result that it is about */
} Note;

/* Starts as {0}. The list and its texts are temporary. */
typedef struct {
    Note *notes;
    size_t count;
} Notes;

/* NULL text adds nothing. */
void notes_add(Notes *notes, size_t result, Tone tone, const char *text);

/* What a reader must know before quoting a probe's numbers: its status and its warning. */
void notes_add_caveats(Notes *notes, size_t result, const ProbeResult *probe);

/* Says that the result is of a part of a card; NULL for a whole one. */
const char *part_sentence(const Result *result);

/* The most severe first: failures and warnings, where the driver reports something else, what the
 * probes call surprising, and what was inconclusive. */
Notes notes_surprising(Result *const *results, size_t count);

/* The first `limit` as a list. One that is not about all the results is led by their names. */
void notes_print(Page *page, const Notes *notes, size_t limit, const char *const *names,
                 size_t count);

/* Follows a value whose probe has a warning, and leads that warning. */
#define WARNING_MARK "(!)"
