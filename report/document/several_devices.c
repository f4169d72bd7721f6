#include "report/document/report.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "report/document/sentences.h"

enum {
    SIZE_RANGES_SHOWN = 6
};

static char *title(const Report *report)
{
    if (report->count == 2)
        return text_format("%s against %s", report->labels[0], report->labels[1]);
    return text_format("%zu results side by side", report->count);
}

static char *verdict_on(const Report *report, size_t result)
{
    const Tally *tally = &report->comparison->tallies[result];
    if (tally->compared == 0)
        return text_copy("nothing to compare");
    return text_format("%zu findings compared: %zu worse or lost, %zu ambiguous", tally->compared,
                       tally->alarms, tally->ambiguous);
}

static void introduce(const Report *report)
{
    Table table = {0};
    table_add_columns(&table, "Key,Result,Against A");
    for (size_t i = 0; i < report->count; i++) {
        table_add_text(&table, result_key(i).text);
        table_add_text(&table, report->labels[i]);
        table_take_text(&table, i > 0 ? verdict_on(report, i) : NULL);
    }
    page_table(report->page, &table);
}

/* Takes `value` over. That two counts or texts differ needs no saying. */
static char *with_verdict(char *value, Judgement judgement)
{
    if (judgement.why) {
        text_append(&value, " (not compared: %s)", judgement.why);
    } else if (!isnan(judgement.threshold) && judgement.verdict != VERDICT_NOT_COMPARED) {
        char *verdict = judgement_text(judgement);
        text_append(&value, " (%s)", verdict);
        free(verdict);
    }
    return value;
}

static char *reading_words(const Report *report, const ProbeRow *row, Reading reading)
{
    if (reading.finding && finding_is_settled(reading.finding))
        return words_value(row->declared, reading.finding, report->vocabulary);
    return text_copy(reading_state(reading));
}

/* "A, B and D": the results from `first` on whose value is the same as its. They are crossed off.
 */
static char *take_group(char **values, size_t first, size_t count)
{
    char *value = values[first];
    char *keys = NULL;
    size_t last = first;
    for (size_t i = first; i < count; i++)
        last = text_equal(values[i], value) ? i : last;

    for (size_t i = first; i < count; i++) {
        if (!text_equal(values[i], value))
            continue;
        text_append(&keys, "%s%s",
                    i == first  ? ""
                    : i == last ? " and "
                                : ", ",
                    result_key(i).text);
        if (i > first)
            free(values[i]);
        values[i] = NULL;
    }
    return keys;
}

static bool all_equal(char *const *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (!text_equal(values[i], values[0]))
            return false;
    }
    return true;
}

/* "The number of compute units is 132 on A and B; 2 on C." A text is too long to share a line. */
static void put_sentences(const Report *report, const ProbeRow *row, const FindingRow *found)
{
    char **values = alloc_array(report->count, sizeof *values);
    for (size_t i = 0; i < report->count; i++) {
        /* One sentence says that a whole probe was not run. */
        if (!row->probes[i])
            continue;
        values[i] = reading_words(report, row, found->readings[i]);

        /* With many results, a verdict on each would bury the values; the table has them. */
        if (report->count == 2 || found->judgements[i].why)
            values[i] = with_verdict(values[i], found->judgements[i]);
    }

    bool is_text = found->first->kind == KIND_TEXT;
    bool agreed = all_equal(values, report->count);
    Tone tone =
        !is_text && words_is_headline(row->declared, found->first) ? TONE_STRONG : TONE_PLAIN;
    char *subject = words_subject(row->declared, found->first, report->vocabulary);
    char *sentence = NULL;

    for (size_t i = 0; i < report->count; i++) {
        char *value = values[i];
        if (!value)
            continue;

        char *keys = take_group(values, i, report->count);
        const char *where = !agreed ? keys : report->count == 2 ? "both" : "all";
        if (is_text) {
            char *line = words_full_stop(text_format("%s, on %s: %s", subject, where, value));
            page_text(report->page, BLOCK_LIST_ITEM, tone, "%s", line);
            free(line);
        } else {
            text_append(&sentence, "%s %s on %s", sentence ? ";" : " is", value, where);
        }
        free(keys);
        free(value);
    }

    if (sentence)
        page_text(report->page, BLOCK_LIST_ITEM, tone, "%s%s.", subject, sentence);
    free(sentence);
    free(subject);
    free(values);
}

static bool belongs_on_top(const Report *report, const ProbeRow *row, const FindingRow *found)
{
    bool supported = false;
    for (size_t i = 0; i < report->count; i++)
        supported = supported || !reading_is_unsupported(found->readings[i]);
    return supported &&
           (found->first->kind != KIND_TEXT || words_is_headline(row->declared, found->first));
}

static void put_split_changes(const Report *report, const char *probe)
{
    for (size_t i = 1; i < report->count; i++) {
        const SplitComparison *splits = &report->comparison->splits[i];
        for (size_t s = 0; s < splits->count; s++) {
            const SplitSweep *sweep = &splits->sweeps[s];
            if (!sweep->headline || !text_equal(sweep->probe, probe))
                continue;

            char *sizes = split_sweep_sizes_text(sweep, SIZE_RANGES_SHOWN);
            if (sweep->change_count > 0)
                page_list_item(report->page, "%s splits %s of %s 1D sizes differently from A: %s.",
                               result_key(i).text, phrase_number((double)sweep->change_count).text,
                               phrase_number((double)sweep->shared).text, sizes);
            else
                page_list_item(report->page, "%s splits all %s 1D sizes as A does.",
                               result_key(i).text, phrase_number((double)sweep->shared).text);
            free(sizes);
        }
    }
}

static void summarise(const Report *report, const ProbeRow *row)
{
    for (size_t f = 0; f < row->finding_count; f++) {
        if (belongs_on_top(report, row, &row->findings[f]))
            put_sentences(report, row, &row->findings[f]);
    }
    put_split_changes(report, row->name);
}

static void add_key_columns(const Report *report, Table *table, const char *first)
{
    table_add_columns(table, first);
    for (size_t i = 0; i < report->count; i++)
        table_add_column(table, "%s", result_key(i).text);
}

static void tabulate(const Report *report, const ProbeRow *row)
{
    Table table = {0};
    add_key_columns(report, &table, "Finding");
    for (size_t f = 0; f < row->finding_count; f++) {
        const FindingRow *found = &row->findings[f];
        if (found->first->kind == KIND_TEXT)
            continue;

        table_add_text(&table, found->first->name);
        for (size_t i = 0; i < report->count; i++)
            table_take_text(&table,
                            with_verdict(reading_text(found->readings[i]), found->judgements[i]));
    }
    page_table(report->page, &table);

    for (size_t f = 0; f < row->finding_count; f++) {
        if (row->findings[f].first->kind == KIND_TEXT &&
            !belongs_on_top(report, row, &row->findings[f]))
            put_sentences(report, row, &row->findings[f]);
    }
}

static void describe_setup(const Report *report)
{
    const Setup *setup = &report->comparison->setup;
    page_paragraph(report->page, "%s",
                   setup->row_count ? "Only what differs between the results is listed."
                                    : "The results were made with the same set-up.");

    Table table = {0};
    add_key_columns(report, &table, "Setting");
    for (size_t r = 0; r < setup->row_count; r++) {
        table_add_text(&table, setup->rows[r].name);
        for (size_t i = 0; i < report->count; i++)
            table_add_text(&table, setup->rows[r].values[i]);
    }
    page_table(report->page, &table);
}

const ReportKind COMPARISON_REPORT = {title, introduce, summarise, tabulate, describe_setup};
