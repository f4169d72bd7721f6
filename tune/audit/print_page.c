/* The audit on a terminal, and as an HTML page. */
#include "tune/audit/print.h"

#include <math.h>

#include "core/temp.h"
#include "core/text.h"
#include "report/phrase.h"
#include "tune/audit/answer.h"
#include "tune/audit/figure.h"
#include "tune/audit/replays.h"
#include "tune/audit/wording.h"

static void print_answer(Page *page, const Audit *audit, const Listing *listing)
{
    for (const char *const *paragraph = audit_answer(audit, listing); *paragraph; paragraph++)
        page_paragraph(page, "%s", *paragraph);
}

static const char *stake_text(const JudgedKernel *judged)
{
    Estimate saving_us = judged->recoverable_us;
    if (isnan(saving_us.high))
        return "";
    if (isnan(saving_us.value))
        return temp_format(" Up to about %s is at stake.", duration_text(saving_us.high));
    return temp_format(" That might save about %s%s.", duration_text(saving_us.value),
                       verdict_is_misfit(judged->verdict) ? least_saving_text(saving_us) : "");
}

/* `number` is 0 for none. */
static void print_entry(Page *page, const Audit *audit, const Entry *entry, size_t number)
{
    const size_t indent = 4;

    const JudgedKernel *judged = entry->judged;
    const TracedKernel *kernel = judged->kernel;
    const char *remedy = judged_remedy_text(audit, judged);
    const char *title = number ? temp_format("%zu. %s: %s", number, entry->short_name,
                                             verdict_label(judged->verdict))
                               : entry->short_name;
    const char *facts = temp_format(
        "%s, launched %s: %s, %s of the GPU time.", judged_shape_text(judged),
        kernel->launches == 1 ? "once" : temp_format("%s times", phrase_number(kernel->launches)),
        duration_text(kernel->time_us), share_text(kernel->time_us, audit->gpu_time_us));
    const char *advice = temp_format("%s%s%s%s", judged_cause_text(audit, judged),
                                     remedy ? " " : "", remedy ? remedy : "", stake_text(judged));

    page_text(page, BLOCK_SUBHEADING, TONE_PLAIN, "%s", title);
    if (page->format == FORMAT_HTML) {
        page_paragraph(page, "%s %s", facts, advice);
        return;
    }

    const char *const lines[] = {facts, advice};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        fprintf(page->out, "%*s", (int)indent, "");
        text_wrap(page->out, lines[i], indent, TERMINAL_WIDTH);
    }
}

static void print_entries(Page *page, const Audit *audit, const char *heading, Entries entries,
                          bool numbered)
{
    if (entries.count == 0)
        return;

    page_heading(page, "%s", heading);
    for (size_t i = 0; i < entries.count; i++)
        print_entry(page, audit, &entries.entries[i], numbered ? i + 1 : 0);
    if (entries.left_out > 0)
        page_text(page, BLOCK_PARAGRAPH, TONE_QUIET,
                  "And %s more with less at stake, which --json lists.",
                  phrase_number((double)entries.left_out));
}

static void print_sums(Page *page, const Audit *audit)
{
    Table table = {0};
    table_add_columns(&table, "Verdict,Kernels,Launches,Time,Share,Might save");
    for (AuditVerdict verdict = 0; verdict < AUDIT_VERDICT_COUNT; verdict++) {
        const VerdictSum *sum = &audit->sums[verdict];
        if (sum->kernels == 0)
            continue;

        table_add_text(&table, verdict_label(verdict));
        table_add_number(&table, (double)sum->kernels);
        table_add_number(&table, sum->launches);
        table_add_text(&table, duration_text(sum->time_us));
        table_add_text(&table, share_text(sum->time_us, audit->gpu_time_us));
        table_add_format(&table, "%s%s",
                         verdict == AUDIT_UNKNOWN && sum->recoverable_us > 0 ? "0 to " : "",
                         sum->recoverable_us > 0 ? duration_text(sum->recoverable_us) : "-");
    }

    page_heading(page, "All kernels, by verdict");
    if (audit->replays)
        page_paragraph(
            page, "These verdicts go by shape and time alone. A replay, below, overrules them.");
    page_table(page, &table);
}

static void print_costliest(Page *page, const Audit *audit, Entries costliest)
{
    Table table = {0};
    table_add_columns(&table, "Kernel,Shape,Launches,Time,Share,Verdict,Why");
    for (const Entry *at = costliest.entries; at < costliest.entries + costliest.count; at++) {
        const TracedKernel *kernel = at->judged->kernel;
        table_add_text(&table, at->short_name);
        table_add_text(&table, judged_shape_text(at->judged));
        table_add_number(&table, kernel->launches);
        table_add_text(&table, duration_text(kernel->time_us));
        table_add_text(&table, share_text(kernel->time_us, audit->gpu_time_us));
        table_add_text(&table, verdict_label(at->judged->verdict));
        table_mark(&table, at->judged->verdict < AUDIT_UNKNOWN ? TONE_STRONG : TONE_PLAIN);
        table_add_text(&table, judged_cause_text(audit, at->judged));
    }

    page_group_begin(page, GROUP_FOLD,
                     temp_format("The %zu kernel%s with the most time", costliest.count,
                                 plural(costliest.count)));
    page_table(page, &table);
    page_group_end(page, GROUP_FOLD);
}

static void print_details(Page *page, const Audit *audit, const Listing *listing)
{
    print_entries(page, audit, "What to change", listing->blamed, true);
    print_entries(page, audit, "Where the audit cannot tell", listing->suspected, false);
    print_sums(page, audit);
    if (listing->costliest.count > 0)
        print_costliest(page, audit, listing->costliest);

    page_heading(page, "What this rests on");
    for (const char *const *note = audit_notes(audit); *note; note++)
        page_list_item(page, "%s", *note);
    replays_print(page, audit);
}

void audit_print_text(FILE *out, const Audit *audit)
{
    Listing listing = listing_make(audit, (ListingLimits){.blamed = 10, .suspected = 3});
    Page page = {.out = out, .format = FORMAT_TABLE};
    print_answer(&page, audit, &listing);
    print_details(&page, audit, &listing);
}

bool audit_print_html(FILE *out, const Audit *audit, Error *error)
{
    Listing listing =
        listing_make(audit, (ListingLimits){.blamed = 20, .suspected = 10, .costliest = 60});
    const char *title = temp_format("Launches on %s", audit->profile.result->device.name);

    Page page = {.out = out, .format = FORMAT_HTML};
    page_begin(&page, title);
    print_answer(&page, audit, &listing);
    if (profile_can_judge(&audit->profile, error) &&
        !audit_figure_put(&page, audit, listing.blamed, error))
        return false;

    print_details(&page, audit, &listing);
    page_end(&page);
    return true;
}
