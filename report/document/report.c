#include "report/document/report.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "report/document/sentences.h"
#include "report/finding_text.h"

static const char FINDINGS[] = "Findings";
static const char SETUP[] = "Set-up";

bool report_item(const Report *report, size_t result, Tone tone, char *sentence)
{
    if (!sentence)
        return false;

    if (report->count > 1)
        document_item(report->document, tone, "%s: %s", result_key(result).text, sentence);
    else
        document_item(report->document, tone, "%s", sentence);
    free(sentence);
    return true;
}

static void put_contents(const Report *report)
{
    char **headings = NULL;
    size_t count = 0;
    APPEND(headings, count) = text_copy(FINDINGS);
    for (size_t p = 0; p < report->comparison->probe_count; p++)
        APPEND(headings, count) = words_heading(&report->comparison->probes[p], report->vocabulary);
    APPEND(headings, count) = text_copy(SETUP);

    document_contents(report->document, headings, count);
    labels_free(headings, count);
}

static void put_disagreements(const Report *report)
{
    size_t disagreeing = 0;
    size_t agreeing = 0;
    for (size_t i = 0; i < report->count; i++) {
        for (size_t p = 0; p < report->results[i]->probe_count; p++) {
            const ProbeResult *probe = report->results[i]->probes[p];
            for (size_t f = 0; f < probe->finding_count; f++) {
                const Finding *finding = probe->findings[f];
                if (report_item(report, i, TONE_WARNING,
                                words_disagreement(probe->declared, finding, report->vocabulary)))
                    disagreeing++;
                else if (!isnan(finding->reported) && !isnan(finding->estimate.value))
                    agreeing++;
            }
        }
    }

    if (agreeing > 0)
        document_paragraph(report->document, TONE_PLAIN,
                           "%s%zu %sfinding%s with what the driver reports.",
                           disagreeing ? "" : "Nothing disagrees: ", agreeing,
                           disagreeing ? "other " : "", agreeing == 1 ? " agrees" : "s agree");
    else if (disagreeing == 0)
        document_paragraph(report->document, TONE_PLAIN,
                           "No settled finding has a reported value to be set against.");
}

/* What a reader must know before quoting the probe's numbers. */
static void put_caveats(const Report *report, const ProbeRow *row)
{
    for (size_t i = 0; i < report->count; i++) {
        const ProbeResult *probe = row->probes[i];
        if (!probe) {
            report_item(report, i, TONE_QUIET, text_format("The %s probe was not run.", row->name));
            continue;
        }

        const char *warning = probe_warning(probe);
        report_item(report, i, probe->status == STATUS_FAILED ? TONE_WARNING : TONE_QUIET,
                    words_status(probe));
        if (warning)
            report_item(report, i, TONE_WARNING,
                        words_full_stop(text_format("Warning: %s", warning)));
    }
}

/* Takes `heading` over. */
static void put_heading(const Report *report, int level, char *heading)
{
    document_heading(report->document, level, heading);
    free(heading);
}

static void put_words(const Report *report, const char *before, const char *words)
{
    char *text = vocabulary_apply(report->vocabulary, words);
    document_paragraph(report->document, TONE_PLAIN, "%s%s", before, text);
    free(text);
}

static void put_figure(const Report *report, const Probe *probe, const Figure *figure)
{
    PlotList list = plot_list_make(probe, figure, report->results, report->labels, report->count);
    for (size_t i = 0; i < list.count; i++)
        document_plot(report->document, &list.plots[i]);
    if (list.count > 0)
        put_words(report, "How to read it: ", figure->reading);

    char *subject = vocabulary_apply(report->vocabulary, figure->subject);
    for (size_t i = 0; i < list.skipped_count; i++)
        document_paragraph(report->document, TONE_QUIET, "%s: not drawn for %s.", subject,
                           list.skipped[i]);
    free(subject);
    plot_list_free(&list);
}

static bool has_measurements(const Report *report, const ProbeRow *row)
{
    for (size_t i = 0; i < report->count; i++) {
        const ProbeResult *probe = row->probes[i];
        if (probe && (probe->status == STATUS_OK || probe->status == STATUS_INCONCLUSIVE))
            return true;
        if (probe && probe->model) /* it was analysed as far as it ran */
            return true;
    }
    return false;
}

static void put_section(const Report *report, const ReportKind *kind, const ProbeRow *row)
{
    put_heading(report, 2, words_heading(row, report->vocabulary));
    if (row->declared)
        put_words(report, "", row->declared->method);
    put_caveats(report, row);

    if (row->declared && has_measurements(report, row)) {
        for (const Figure *figure = row->declared->figures; figure->name; figure++)
            put_figure(report, row->declared, figure);
    }
    kind->tabulate(report, row);
}

static void put_body(const Report *report, const ReportKind *kind)
{
    const Comparison *comparison = report->comparison;
    kind->introduce(report);
    put_contents(report);

    document_heading(report->document, 2, FINDINGS);
    document_heading(report->document, 3, "Where do measured and reported disagree?");
    put_disagreements(report);
    for (size_t p = 0; p < comparison->probe_count; p++) {
        put_heading(report, 3, words_question(&comparison->probes[p], report->vocabulary));
        kind->summarise(report, &comparison->probes[p]);
        put_caveats(report, &comparison->probes[p]);
    }

    for (size_t p = 0; p < comparison->probe_count; p++)
        put_section(report, kind, &comparison->probes[p]);

    document_heading(report->document, 2, SETUP);
    kind->describe_setup(report);
    document_paragraph(report->document, TONE_QUIET, "Written by wgprobe " WGPROBE_VERSION ".");
}

char *report_write(Document *document, Result *const *results, size_t count, const char *title,
                   Error *error)
{
    const ReportKind *kind = count == 1 ? &DEVICE_REPORT : &COMPARISON_REPORT;
    Comparison *comparison = comparison_new((const Result *const *)results, count, &(Criteria){0});
    Report report = {document, document->style.vocabulary,
                     results,  labels_make(results, count),
                     count,    comparison};

    char *own_title = kind->title(&report);
    document_begin(document, title && *title ? title : own_title);
    put_body(&report, kind);

    free(own_title);
    labels_free(report.labels, count);
    comparison_free(comparison);
    return document_end(document, error);
}
