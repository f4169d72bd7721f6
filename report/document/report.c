#include "report/document/report.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "core/text_stream.h"
#include "report/document/sentences.h"
#include "report/finding_text.h"

static const char FINDINGS[] = "Findings";
static const char SETUP[] = "Set-up";

bool report_item(const Report *report, size_t result, Tone tone, char *sentence)
{
    if (!sentence)
        return false;

    if (report->count > 1)
        page_text(report->page, BLOCK_LIST_ITEM, tone, "%s: %s", result_key(result).text, sentence);
    else
        page_text(report->page, BLOCK_LIST_ITEM, tone, "%s", sentence);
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

    page_contents(report->page, headings, count);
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
        page_paragraph(report->page, "%s%zu %sfinding%s with what the driver reports.",
                       disagreeing ? "" : "Nothing disagrees: ", agreeing,
                       disagreeing ? "other " : "", agreeing == 1 ? " agrees" : "s agree");
    else if (disagreeing == 0)
        page_paragraph(report->page, "No settled finding has a reported value to be set against.");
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
static void put_heading(const Report *report, Block level, char *heading)
{
    page_text(report->page, level, TONE_PLAIN, "%s", heading);
    free(heading);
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

static bool put_section(const Report *report, const ReportKind *kind, const ProbeRow *row,
                        Error *error)
{
    put_heading(report, BLOCK_HEADING, words_heading(row, report->vocabulary));
    if (row->declared) {
        char *method = vocabulary_apply(report->vocabulary, row->declared->method);
        page_paragraph(report->page, "%s", method);
        free(method);
    }
    put_caveats(report, row);

    if (row->declared && has_measurements(report, row)) {
        for (const Figure *figure = row->declared->figures; figure->name; figure++) {
            if (!report_figure(report, row->declared, figure, error))
                return false;
        }
    }
    kind->tabulate(report, row);
    return true;
}

static bool put_body(const Report *report, const ReportKind *kind, Error *error)
{
    const Comparison *comparison = report->comparison;
    kind->introduce(report);
    put_contents(report);

    page_heading(report->page, FINDINGS);
    page_text(report->page, BLOCK_SUBHEADING, TONE_PLAIN,
              "Where do measured and reported disagree?");
    put_disagreements(report);
    for (size_t p = 0; p < comparison->probe_count; p++) {
        put_heading(report, BLOCK_SUBHEADING,
                    words_question(&comparison->probes[p], report->vocabulary));
        kind->summarise(report, &comparison->probes[p]);
        put_caveats(report, &comparison->probes[p]);
    }

    for (size_t p = 0; p < comparison->probe_count; p++) {
        if (!put_section(report, kind, &comparison->probes[p], error))
            return false;
    }

    page_heading(report->page, SETUP);
    kind->describe_setup(report);
    page_text(report->page, BLOCK_PARAGRAPH, TONE_QUIET, "Written by wgprobe " WGPROBE_VERSION ".");
    return true;
}

char *report_write(const ReportOptions *options, Result *const *results, size_t count, Error *error)
{
    TextStream stream;
    Page page = {.out = text_stream_open(&stream), .format = options->format};
    const ReportKind *kind = count == 1 ? &DEVICE_REPORT : &COMPARISON_REPORT;
    Comparison *comparison = comparison_new((const Result *const *)results, count, &(Criteria){0});
    Report report = {
        &page, options,   options->style.vocabulary, results, labels_make(results, count),
        count, comparison};

    char *own_title = kind->title(&report);
    page_begin(&page, *options->title ? options->title : own_title);
    bool ok = put_body(&report, kind, error);
    page_end(&page);

    free(own_title);
    labels_free(report.labels, count);
    comparison_free(comparison);
    char *text = text_stream_close(&stream);
    if (ok)
        return text;
    free(text);
    return NULL;
}
