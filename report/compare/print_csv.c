#include <math.h>

#include "report/compare/print.h"

/* Keeps the cell within the 32,767 characters that Excel allows. */
enum {
    LISTED_RANGES = 1000
};

typedef struct {
    const char *record;
    const char *probe;
    const char *name;
    const char *status;
    const char *text;         /* the value, unless there is an estimate */
    const Estimate *estimate; /* may be NULL, like all the rest */
    const char *unit;
    const Judgement *judgement;
    const char *detail;
} Line;

static void add_line(Table *table, const Comparison *comparison, size_t index, Line line)
{
    const Judgement *judgement = index > 0 ? line.judgement : NULL;
    Estimate estimate = line.estimate ? *line.estimate : NO_ESTIMATE;

    table_add_text(table, line.record);
    table_add_text(table, line.probe);
    table_add_text(table, line.name);
    table_add_text(table, result_key(index).text);
    table_add_text(table, comparison->results[index]->label);
    table_add_text(table, line.status);
    if (line.text)
        table_add_text(table, line.text);
    else
        table_add_number(table, estimate.value);
    table_add_number(table, estimate.low);
    table_add_number(table, estimate.high);
    table_add_text(table, line.unit);
    table_add_text(table, judgement ? VERDICT_NAMES[judgement->verdict] : NULL);
    table_add_number(table, judgement ? percent_of(judgement->change) : (double)NAN);
    table_add_number(table, judgement ? percent_of(judgement->threshold) : (double)NAN);
    table_add_text(table, judgement ? CONCERN_NAMES[judgement->concern] : NULL);
    table_add_text(table, line.detail || !judgement ? line.detail : judgement->why);
}

static void add_finding(Table *table, const Comparison *comparison, const char *probe,
                        const FindingRow *row)
{
    for (size_t i = 0; i < comparison->count; i++) {
        const Finding *finding = row->readings[i].finding;
        Line line = {"finding", probe, row->first->name, reading_state(row->readings[i]),
                     .judgement = &row->judgements[i]};
        if (finding) {
            line.text = finding->text;
            line.estimate = &finding->estimate;
            line.unit = finding->unit;
            line.detail = finding->reason;
        }
        add_line(table, comparison, i, line);
    }
}

static void add_probe(Table *table, const Comparison *comparison, const ProbeRow *row)
{
    for (size_t i = 0; i < comparison->count; i++) {
        const ProbeResult *probe = row->probes[i];
        add_line(table, comparison, i,
                 (Line){"probe", row->name, .status = probe_state(probe),
                        .judgement = &row->judgements[i], .detail = probe ? probe->reason : NULL});
        if (probe_warning(probe))
            add_line(table, comparison, i,
                     (Line){"warning", row->name, .detail = probe_warning(probe)});
    }

    for (size_t f = 0; f < row->finding_count; f++)
        add_finding(table, comparison, row->name, &row->findings[f]);
}

static void add_splits(Table *table, const Comparison *comparison, size_t index)
{
    for (size_t s = 0; s < comparison->splits[index].count; s++) {
        const SplitSweep *sweep = &comparison->splits[index].sweeps[s];
        Estimate changed = estimate_exact((double)sweep->change_count);
        const char *sizes = split_sweep_sizes_text(sweep, LISTED_RANGES);
        add_line(table, comparison, index,
                 (Line){"splits", sweep->probe, sweep->series, .estimate = &changed,
                        .unit = "sizes", .detail = sizes});
    }
}

void comparison_print_csv(FILE *out, const Comparison *comparison)
{
    Table table = {0};
    table_add_columns(&table, "record,probe,name,result,label,status,value,low,high,unit,verdict,"
                              "change_percent,threshold_percent,concern,detail");

    for (size_t i = 0; i < comparison->count; i++) {
        const Result *result = comparison->results[i];
        add_line(&table, comparison, i,
                 (Line){"result", .name = result->device.name, .text = result->path});
    }
    for (size_t r = 0; r < comparison->setup.row_count; r++) {
        const SetupRow *row = &comparison->setup.rows[r];
        for (size_t i = 0; i < comparison->count; i++)
            add_line(&table, comparison, i,
                     (Line){"setup", .name = row->name, .text = row->values[i]});
    }
    for (size_t p = 0; p < comparison->probe_count; p++)
        add_probe(&table, comparison, &comparison->probes[p]);
    for (size_t i = 1; i < comparison->count; i++)
        add_splits(&table, comparison, i);

    table_print(out, &table, FORMAT_CSV);
    table_free(&table);
}
