/* What a comparison opens with: for each result after the first, its verdict and what changed. */

#include "core/text.h"
#include "report/compare/print.h"
#include "report/finding_text.h"

static void print_tally(Page *page, const Tally *tally, const char *key)
{
    if (tally->compared == 0 && tally->alarms == 0) {
        page_text(page, BLOCK_PARAGRAPH, TONE_STRONG,
                  "%s cannot be judged against A: with nothing compared, it cannot pass.", key);
        return;
    }

    const char *text = temp_format("%zu alarm%s", tally->alarms, plural(tally->alarms));
    if (tally->not_judged > 0)
        temp_append(&text, ", %zu not judged", tally->not_judged);
    temp_append(&text, ", %zu note%s; %zu finding%s compared", tally->notes, plural(tally->notes),
                tally->compared, plural(tally->compared));
    if (tally->ambiguous > 0)
        temp_append(&text, " (%zu ambiguous)", tally->ambiguous);
    if (tally->not_compared > 0)
        temp_append(&text, ", %zu not", tally->not_compared);

    page_text(page, BLOCK_PARAGRAPH, TONE_STRONG, "%s %s A: %s.", key,
              tally->alarms > 0       ? "is worse than"
              : tally->not_judged > 0 ? "cannot be judged against"
                                      : "passes against",
              text);
}

static void print_other_methods(Page *page, const Comparison *comparison, size_t index)
{
    const char *names = NULL;
    for (size_t p = 0; p < comparison->probe_count; p++) {
        const ProbeRow *row = &comparison->probes[p];
        if (methods_differ(row->probes[0], row->probes[index]))
            names = temp_join(names, ", ", row->name);
    }
    if (names)
        page_paragraph(page, "Timings not compared, since the method_version differs: %s.", names);
}

static void print_parts(Page *page, const Comparison *comparison, size_t index)
{
    const char *first = device_part_text(&comparison->results[0]->device);
    const char *other = device_part_text(&comparison->results[index]->device);
    if (first || other)
        page_paragraph(page, "A ran on %s, and %s on %s.", first ? first : "a whole card",
                       result_key(index), other ? other : "a whole card");
}

static void print_changes(Page *page, const ProbeRow *probe, size_t index, Concern concern)
{
    static const char *const LEADS[] = {
        [CONCERN_NOTE] = "note:", [CONCERN_NOT_JUDGED] = "NOT JUDGED", [CONCERN_ALARM] = "ALARM"};

    /* print_other_methods() has told of a method that differs, unless that fails the check. */
    const char *lead = LEADS[concern];
    Judgement status = probe->judgements[index];
    if (status.concern == concern && (!status.why || concern > CONCERN_NOTE)) {
        const char *text = status_change_text(probe->probes[0], probe->probes[index], status, "A:");
        bool gained = concern == CONCERN_NOTE && probe->probes[index] &&
                      probe->probes[index]->status == STATUS_OK;
        page_list_item(page, "%s %s: %s%s", lead, probe->name, text,
                       gained ? ", with its findings" : "");
        if (gained)
            return;
    }

    for (size_t f = 0; f < probe->finding_count; f++) {
        const FindingRow *row = &probe->findings[f];
        Reading first = row->readings[0];
        Reading other = row->readings[index];
        if (row->judgements[index].concern != concern)
            continue;

        const char *text = reading_long_text(first) || reading_long_text(other)
                               ? "differs; see the table"
                               : finding_change_text(first, other, row->judgements[index], "A:");
        page_list_item(page, "%s %s.%s: %s", lead, probe->name, row->first->name, text);
    }
}

void comparison_print_verdict(Page *page, const Comparison *comparison, size_t index)
{
    print_tally(page, &comparison->tallies[index], result_key(index));
    print_parts(page, comparison, index);
    print_other_methods(page, comparison, index);

    for (Concern concern = CONCERN_ALARM; concern > CONCERN_NONE; concern--) {
        for (size_t p = 0; p < comparison->probe_count; p++)
            print_changes(page, &comparison->probes[p], index, concern);
    }

    const SplitComparison *splits = &comparison->splits[index];
    if (splits->changed > 0)
        page_list_item(page, "%zu of %zu launches get another local size", splits->changed,
                       splits->shared);
}
