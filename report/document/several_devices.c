#include "report/document/report.h"

#include <math.h>

#include "core/text.h"
#include "report/finding_text.h"
#include "report/summary/key_findings.h"

enum {
    SIZE_RANGES_SHOWN = 6,
    MOST_NAMED_COLUMNS = 4
};

static const char *title(const Report *report)
{
    if (report->count == 2)
        return temp_format("%s against %s", report->labels[0].full, report->labels[1].full);
    return temp_format("%s side by side", labels_cards_text(report->labels, report->count));
}

static void put_tallies(const Report *report)
{
    for (size_t i = 1; i < report->count; i++) {
        const Tally *tally = &report->comparison->tallies[i];
        if (tally->compared == 0)
            page_list_item(report->page, "%s has no finding to compare with A.", report->keys[i]);
        else
            page_list_item(report->page,
                           "%s against A, over all probes: %zu findings compared, %zu worse, "
                           "%zu not judged, %zu too noisy to tell.",
                           report->keys[i], tally->compared, tally->alarms, tally->not_judged,
                           tally->ambiguous);
    }
}

/* Few results are named above their columns; more would make the table too wide. */
static void add_result_columns(const Report *report, Table *table, const char *first, bool named)
{
    table_add_column(table, "%s", first);
    for (size_t i = 0; i < report->count; i++) {
        if (named && report->count <= MOST_NAMED_COLUMNS)
            table_add_column(table, "%s: %s", report->keys[i], report->labels[i].full);
        else
            table_add_column(table, "%s", report->keys[i]);
    }
}

static Tone tone_of(Reading reading, Judgement judgement)
{
    if (judgement.concern == CONCERN_ALARM)
        return TONE_WARNING;
    if (!finding_is_settled(reading.finding))
        return TONE_QUIET;

    Verdict verdict = judgement.verdict;
    bool differs = verdict != VERDICT_NOT_COMPARED && verdict != VERDICT_EQUAL &&
                   verdict != VERDICT_SAME && verdict != VERDICT_AMBIGUOUS;
    return differs ? TONE_STRONG : TONE_PLAIN;
}

/* Adds the verdict to a time or a rate. A count or a text that differs is plain to see. */
static const char *with_verdict(const char *value, Judgement judgement)
{
    if (judgement.why)
        return temp_format("%s (not compared: %s)", value, judgement.why);
    if (isnan(judgement.threshold) || judgement.verdict == VERDICT_NOT_COMPARED ||
        judgement.verdict == VERDICT_SAME)
        return value;
    return temp_format("%s (%s)", value, judgement_text(judgement));
}

static void add_row(const Report *report, Table *table, const FindingRow *row)
{
    table_add_text(table, words_label(row_first_reading(row)));
    for (size_t i = 0; i < report->count; i++) {
        const char *value = key_value_text(row->readings[i]);
        table_add_text(table, with_verdict(value, row->judgements[i]));
        table_mark(table, tone_of(row->readings[i], row->judgements[i]));
    }
}

static void put_key_findings(const Report *report)
{
    page_text(report->page, BLOCK_PARAGRAPH, TONE_QUIET,
              "Each result is set against A. A value in bold differs from A's by more than "
              "compare's threshold%s.",
              report->page->format == FORMAT_HTML ? "; on orange, it is worse" : "");

    if (report->count > MOST_NAMED_COLUMNS) {
        for (size_t i = 0; i < report->count; i++)
            page_list_item(report->page, "%s: %s", report->keys[i], report->labels[i].full);
    }

    Notes parts = {0};
    for (size_t i = 0; i < report->count; i++)
        notes_add(&parts, i, TONE_WARNING, part_sentence(report->results[i]));
    notes_print(report->page, &parts, parts.count, report->keys, report->count);

    KeyFindings key = key_findings_of(report->comparison);
    Table table = {0};
    add_result_columns(report, &table, "", true);
    for (size_t k = 0; k < key.count; k++) {
        const KeyFinding *finding = &key.findings[k];
        const char *section = key_finding_section(finding, k > 0 ? finding - 1 : NULL);
        if (section)
            table_add_section(&table, section);
        add_row(report, &table, finding->row);
    }

    page_table(report->page, &table);
    put_tallies(report);
}

static void put_split_changes(const Report *report, const char *probe)
{
    for (size_t i = 1; i < report->count; i++) {
        const SplitComparison *splits = &report->comparison->splits[i];
        for (size_t s = 0; s < splits->count; s++) {
            const SplitSweep *sweep = &splits->sweeps[s];
            if (!sweep->headline || !text_equal(sweep->probe, probe))
                continue;

            const char *sizes = split_sweep_sizes_text(sweep, SIZE_RANGES_SHOWN);
            if (sweep->change_count > 0)
                page_list_item(report->page, "%s splits %s of %s 1D sizes differently from A: %s.",
                               report->keys[i], phrase_number((double)sweep->change_count),
                               phrase_number((double)sweep->shared), sizes);
            else
                page_list_item(report->page, "%s splits all %s 1D sizes as A does.",
                               report->keys[i], phrase_number((double)sweep->shared));
        }
    }
}

static void put_findings(const Report *report, const ProbeRow *row)
{
    Table table = {0};
    add_result_columns(report, &table, "", true);
    for (size_t f = 0; f < row->finding_count; f++) {
        if (row_is_supported(&row->findings[f], report->count))
            add_row(report, &table, &row->findings[f]);
    }
    page_table(report->page, &table);
    put_split_changes(report, row->name);
}

/* Under their names in the result file, with their intervals or why they have no value. */
static void put_numbers(const Report *report, const ProbeRow *row)
{
    Table table = {0};
    add_result_columns(report, &table, "Finding", false);
    for (size_t f = 0; f < row->finding_count; f++) {
        const FindingRow *found = &row->findings[f];
        if (found->first->kind == KIND_TEXT)
            continue;

        table_add_text(&table, found->first->name);
        for (size_t i = 0; i < report->count; i++) {
            const Finding *finding = found->readings[i].finding;
            table_add_text(&table, finding ? finding_full_text(finding) : NULL);
        }
    }
    page_table(report->page, &table);
}

static void put_setup(const Report *report)
{
    const Setup *setup = &report->comparison->setup;
    page_paragraph(report->page, "%s",
                   setup->row_count ? "Only what differs between the results is listed."
                                    : "The results were made with the same set-up.");

    Table table = {0};
    add_result_columns(report, &table, "Setting", false);
    for (size_t r = 0; r < setup->row_count; r++) {
        table_add_text(&table, setup->rows[r].name);
        for (size_t i = 0; i < report->count; i++)
            table_add_text(&table, setup->rows[r].values[i]);
    }
    page_table(report->page, &table);
}

const ReportKind COMPARISON_REPORT = {title, put_key_findings, put_findings, put_numbers,
                                      put_setup};
