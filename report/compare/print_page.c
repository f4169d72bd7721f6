#include <string.h>

#include "core/integers.h"
#include "core/text.h"
#include "report/compare/print.h"
#include "report/finding_text.h"

enum {
    LISTED_RANGES = 8,
    EXAMPLE_SPLITS = 6,
    /* As the terminal's writer lays a table out. */
    COLUMN_GAP = 2,
    NARROWEST_CELL = 14
};

static void print_results(Page *page, const Comparison *comparison)
{
    page_heading(page, "Results");
    for (size_t i = 0; i < comparison->count; i++) {
        const Result *result = comparison->results[i];
        page_paragraph(page, "%s: %s (%s)%s%s%s%s", result_key(i), result->device.name,
                       result->device.backend, *result->label ? ", on " : "", result->label,
                       *result->started ? ", " : "", result->started);
        if (result->path)
            page_list_item(page, "%s", result->path);
    }
}

/* Adds each distinct text once, after the keys of the results that have it. Any text may be NULL.
 */
static void add_remarks(Table *table, const char **texts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!texts[i])
            continue;

        const char *keys = result_key(i);
        for (size_t j = i + 1; j < count; j++) {
            if (text_equal(texts[i], texts[j])) {
                temp_append(&keys, ", %s", result_key(j));
                texts[j] = NULL;
            }
        }
        table_add_remark(table, "%s: %s", keys, texts[i]);
    }
}

static size_t longest_word(const char *text)
{
    size_t longest = 0;
    for (; *text; text += strspn(text, " ")) {
        longest = max_u64(longest, strcspn(text, " "));
        text += strcspn(text, " ");
    }
    return longest;
}

/* The columns that each result's cells may take if the table is to stay in one piece. */
static size_t setup_cell_width(const Page *page, const Setup *setup)
{
    if (page->format != FORMAT_TABLE)
        return SIZE_MAX;

    size_t names = NARROWEST_CELL;
    for (size_t r = 0; r < setup->row_count; r++)
        names = max_u64(names, longest_word(setup->rows[r].name));
    size_t share = (TERMINAL_WIDTH - min_u64(names, TERMINAL_WIDTH)) / setup->result_count;
    return share - min_u64(share, COLUMN_GAP);
}

/* A row whose values do not fit side by side has them below it, as remarks. */
static void add_setup_row(Table *table, const SetupRow *row, size_t count, size_t width)
{
    bool fits = width >= NARROWEST_CELL;
    const char **values = temp_array(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = row->values[i] ? row->values[i] : "(none)";
        fits = fits && longest_word(values[i]) <= width;
    }

    table_add_text(table, row->name);
    for (size_t i = 0; i + 1 < table->column_count; i++) {
        table_add_text(table, fits ? values[i] : NULL);
        values[i] = fits ? NULL : values[i];
    }
    add_remarks(table, values, count);
}

static void print_setup(Page *page, const Setup *setup)
{
    page_heading(page, "Set-up");
    if (setup->row_count == 0) {
        page_paragraph(page, "Device, driver, options and environment all match.");
        return;
    }

    size_t width = setup_cell_width(page, setup);
    Table table = {0};
    table_add_column(&table, "what differs");
    for (size_t i = 0; width >= NARROWEST_CELL && i < setup->result_count; i++)
        table_add_column(&table, "%s", result_key(i));

    for (size_t r = 0; r < setup->row_count; r++)
        add_setup_row(&table, &setup->rows[r], setup->result_count, width);
    page_table(page, &table);
}

static void add_status_row(Table *table, const ProbeRow *row, size_t count)
{
    bool plain = true;
    const char **remarks = temp_array(count, sizeof *remarks);
    for (size_t i = 0; i < count; i++) {
        const ProbeResult *probe = row->probes[i];
        const char *warning = probe_warning(probe);
        remarks[i] = temp_join(probe ? probe->reason : NULL, "; ",
                               warning ? temp_format("warning: %s", warning) : NULL);
        remarks[i] = temp_join(remarks[i], "; ", row->judgements[i].why);
        plain = plain && probe && !remarks[i];
    }

    if (!plain || row->finding_count == 0) {
        table_add_text(table, "status");
        for (size_t i = 0; i < count; i++) {
            table_add_text(table, probe_state(row->probes[i]));
            if (i > 0)
                table_add_text(table, judgement_cell_text(row->judgements[i]));
        }
    }
    add_remarks(table, remarks, count);
}

static void add_finding_row(Table *table, const FindingRow *row, size_t count)
{
    const char **remarks = temp_array(count, sizeof *remarks);
    table_add_text(table, row->first->name);

    /* Only the intervals explain an ambiguous verdict. */
    for (size_t i = 1; i < count; i++) {
        if (row->judgements[i].verdict != VERDICT_AMBIGUOUS)
            continue;
        remarks[i] = finding_full_text(row->readings[i].finding);
        remarks[0] = remarks[0] ? remarks[0] : finding_full_text(row->readings[0].finding);
    }

    for (size_t i = 0; i < count; i++) {
        const Finding *finding = row->readings[i].finding;
        table_add_text(table, reading_cell_text(row->readings[i]));
        if (i > 0)
            table_add_text(table, judgement_cell_text(row->judgements[i]));

        remarks[i] = temp_join(remarks[i], "; ", reading_long_text(row->readings[i]));
        remarks[i] = temp_join(remarks[i], "; ", finding ? finding->reason : NULL);
        remarks[i] = temp_join(remarks[i], "; ", row->judgements[i].why);
    }
    add_remarks(table, remarks, count);
}

static void print_findings(Page *page, const Comparison *comparison)
{
    Table table = {0};
    table_add_columns(&table, "finding,A");
    for (size_t i = 1; i < comparison->count; i++) {
        table_add_column(&table, "%s", result_key(i));
        table_add_column(&table, "%s against A", result_key(i));
    }

    for (size_t p = 0; p < comparison->probe_count; p++) {
        const ProbeRow *probe = &comparison->probes[p];
        table_add_section(&table, probe->name);
        add_status_row(&table, probe, comparison->count);
        for (size_t f = 0; f < probe->finding_count; f++)
            add_finding_row(&table, &probe->findings[f], comparison->count);
    }

    page_heading(page, "Findings");
    page_paragraph(page, "%s", THRESHOLD_LEGEND);
    page_table(page, &table);
}

/* Spread evenly over the sizes that differ. */
static void print_split_examples(Page *page, const SplitSweep *sweep, const char *key)
{
    Table table = {0};
    table_add_column(&table, "global size (%s)", sweep->series);
    table_add_column(&table, "local size in A");
    table_add_column(&table, "local size in %s", key);

    size_t count = min_u64(sweep->change_count, EXAMPLE_SPLITS);
    for (size_t i = 0; i < count; i++) {
        const SplitChange *change = &sweep->changes[i * sweep->change_count / count];
        table_add_text(&table, shape_text(change->global).text);
        table_add_text(&table, shape_text(change->reference).text);
        table_add_text(&table, shape_text(change->other).text);
    }
    page_table(page, &table);
}

static void print_splits(Page *page, const SplitComparison *splits, const char *key)
{
    if (splits->changed == 0) {
        page_paragraph(page, "A and %s split alike in all %zu launches that both made.", key,
                       splits->shared);
        return;
    }

    page_paragraph(page, "A and %s split differently at these global sizes:", key);
    for (size_t s = 0; s < splits->count; s++) {
        const SplitSweep *sweep = &splits->sweeps[s];
        const char *sizes = split_sweep_sizes_text(sweep, LISTED_RANGES);
        page_list_item(page, "%s, %zu of %zu%s%s", sweep->series, sweep->change_count,
                       sweep->shared, *sizes ? ": " : "", sizes);
    }

    const SplitSweep *example = splits->sweeps;
    while (example->change_count == 0)
        example++;
    print_split_examples(page, example, key);
}

void comparison_print_page(Page *page, const Comparison *comparison)
{
    for (size_t i = 1; i < comparison->count; i++)
        comparison_print_verdict(page, comparison, i);
    print_results(page, comparison);
    print_setup(page, &comparison->setup);
    print_findings(page, comparison);

    size_t printed = 0;
    for (size_t i = 1; i < comparison->count; i++) {
        if (comparison->splits[i].count == 0)
            continue;
        if (printed++ == 0)
            page_heading(page, "Splits");
        print_splits(page, &comparison->splits[i], result_key(i));
    }
}
