#include "tune/audit/answer.h"

#include <math.h>

#include "core/temp.h"
#include "core/text.h"
#include "report/phrase.h"
#include "tune/audit/replays.h"
#include "tune/audit/wording.h"

/* A smaller share of the time is not worth a sentence of the answer. */
static const double WORTH_SAYING = 0.01;

static void add_graph(char **text, const Audit *audit)
{
    const Gaps *gaps = &audit->gaps;
    if (isnan(gaps->graph_saves_us)) {
        text_append(text, " The result does not tell what a graph would save.");
        return;
    }

    text_append(text,
                " A CUDA graph would save %s of launching alone, by the measured costs (%s a "
                "launch, %s in a graph).",
                duration_text(gaps->graph_saves_us), duration_text(audit->costs.launch_us),
                duration_text(audit->costs.graph_us));
    if (gaps->graph_saves_most_us > (1 + WORTH_SAYING) * gaps->graph_saves_us)
        text_append(text,
                    " With the host's own work between launches, which the profiler lengthens, it "
                    "would save up to %s.",
                    duration_text(gaps->graph_saves_most_us));
}

static const char *gaps_paragraph(const Audit *audit, bool dominate)
{
    /* A program that already runs as a graph still leaves gaps of several percent. */
    double least_share = dominate ? WORTH_SAYING : 0.1;

    const Gaps *gaps = &audit->gaps;
    bool has_graph = gaps->idle_us - gaps->pause_us > WORTH_SAYING * gaps->span_us &&
                     !(gaps->graph_saves_most_us < least_share * gaps->span_us);

    char *text = text_format("%s GPU is idle for %s of %s (%s).",
                             dominate ? "The gaps between launches matter most: the"
                                      : "Between launches, the",
                             duration_text(gaps->idle_us), duration_text(gaps->span_us),
                             share_text(gaps->idle_us, gaps->span_us));
    if (has_graph)
        add_graph(&text, audit);
    if (gaps->pause_us > WORTH_SAYING * gaps->span_us)
        text_append(&text,
                    " Pauses of %s or more, in which the host does other work or waits, make up %s "
                    "of the idle time%s.",
                    duration_text(PAUSE_US), duration_text(gaps->pause_us),
                    has_graph ? ", and are not in those figures" : "");
    return temp_keep(text);
}

static void add_where(char **text, const Audit *audit, const Listing *listing)
{
    for (size_t i = 0; i < listing->blamed.count; i++) {
        const Entry *entry = &listing->blamed.entries[i];
        double saving_us = entry->judged->recoverable_us.value;
        if (!verdict_is_misfit(entry->judged->verdict))
            continue;

        text_append(text, ", %s in %s",
                    saving_us < audit->resizing_saves_us.value
                        ? temp_format("%s of it", duration_text(saving_us))
                        : "all",
                    entry->short_name);
        return;
    }
}

static void add_unjudged(char **text, const Audit *audit, const Listing *listing)
{
    double total_us = audit->gpu_time_us;
    const VerdictSum *unknown = &audit->sums[AUDIT_UNKNOWN];
    if (unknown->time_us > WORTH_SAYING * total_us) {
        text_append(text, " For %s of the time, the audit cannot tell",
                    share_text(unknown->time_us, total_us));

        const Entry *first = listing->suspected.entries;
        if (listing->suspected.count > 0 &&
            first->judged->recoverable_us.high > WORTH_SAYING * total_us)
            text_append(text, "; up to %s is at stake in %s",
                        duration_text(first->judged->recoverable_us.high), first->short_name);
        text_append(text, ".");
    }

    double shared_us = audit->sums[AUDIT_SHARED].time_us;
    if (shared_us > WORTH_SAYING * total_us)
        text_append(text, " Kernels that shared the GPU take %s, and are not judged.",
                    share_text(shared_us, total_us));
}

static const char *time_paragraph(const Audit *audit, const Listing *listing)
{
    double total_us = audit->gpu_time_us;
    char *text = text_format("%s launch%s %s of GPU time.", phrase_number(audit->launches),
                             audit->launches == 1 ? " takes" : "es take", duration_text(total_us));

    if (audit->replays) {
        text_append(&text, "%s", replays_answer(audit));
    } else if (audit->resizing_saves_us.value > 0) {
        text_append(&text, " Resizing might save an estimated %s (%s)",
                    duration_text(audit->resizing_saves_us.value),
                    share_text(audit->resizing_saves_us.value, total_us));
        add_where(&text, audit, listing);
        text_append(&text, "%s.", least_saving_text(audit->resizing_saves_us));
    } else {
        text_append(&text, " No launch is shown to gain from resizing.");
    }

    const VerdictSum *too_short = &audit->sums[AUDIT_TOO_SHORT];
    if (too_short->recoverable_us > WORTH_SAYING * total_us)
        text_append(&text, " Merging the %s launches that are too short might save %s (%s).",
                    phrase_number(too_short->launches), duration_text(too_short->recoverable_us),
                    share_text(too_short->recoverable_us, total_us));

    if (!audit->replays)
        add_unjudged(&text, audit, listing);
    return temp_keep(text);
}

const char *const *audit_answer(const Audit *audit, const Listing *listing)
{
    const double notable_share = 0.1;
    const double dominant_share = 0.5;

    double idle_share = audit->gaps.idle_us / audit->gaps.span_us;
    bool dominate = idle_share > dominant_share;

    const char **paragraphs = temp_array(3, sizeof *paragraphs);
    paragraphs[dominate] = time_paragraph(audit, listing);
    if (idle_share > notable_share)
        paragraphs[!dominate] = gaps_paragraph(audit, dominate);
    return paragraphs;
}
