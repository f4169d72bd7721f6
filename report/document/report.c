#include "report/document/report.h"

#include "core/text.h"
#include "core/text_stream.h"

static const char SETUP[] = "Set-up";

_Static_assert((int)PLOT_MAX_RESULTS <= (int)NOTES_MAX_RESULTS, "a note has a bit for each result");

static const char *heading_of(const ProbeRow *row)
{
    return row->declared ? terms_of(row->declared->heading)
                         : temp_format("The %s probe", row->name);
}

static void put_contents(const Report *report)
{
    const char **headings = NULL;
    size_t count = 0;
    for (size_t p = 0; p < report->comparison->probe_count; p++)
        TEMP_APPEND(headings, count) = heading_of(&report->comparison->probes[p]);
    TEMP_APPEND(headings, count) = SETUP;
    page_contents(report->page, headings, count);
}

static void put_notes(const Report *report, const char *title, const Notes *notes)
{
    if (title && notes->count > 0)
        page_text(report->page, BLOCK_SUBHEADING, TONE_PLAIN, "%s", title);
    notes_print(report->page, notes, notes->count, report->keys, report->count);
}

static bool is_overview(const Report *report, const ProbeRow *row, const Drawing *drawing)
{
    /* More maps, one for each result, would push all else off the top of the page. */
    const size_t most_maps = 4;

    return text_equal(drawing->figure->name, row->declared->overview_figure) &&
           (drawing->figure->overlay_title || report->count <= most_maps);
}

static void put_ratios(const Report *report, const Drawings *ratios)
{
    if (ratios->count == 0) {
        drawings_explain(report, ratios);
        return;
    }

    page_image(report->page, &ratios->drawings->image);
    page_group_begin(report->page, GROUP_FOLD, "How to read the figure");
    drawings_explain(report, ratios);
    page_group_end(report->page, GROUP_FOLD);
}

/* Later probes build on earlier ones, so their figures show more of the device and come first. */
static void put_overview_figures(const Report *report, const Drawings *drawings)
{
    page_group_begin(report->page, GROUP_COLUMNS, "");
    for (size_t p = report->comparison->probe_count; p-- > 0;) {
        for (size_t i = 0; i < drawings[p].count; i++) {
            if (is_overview(report, &report->comparison->probes[p], &drawings[p].drawings[i]))
                page_image(report->page, &drawings[p].drawings[i].image);
        }
    }
    page_group_end(report->page, GROUP_COLUMNS);
}

/* What a reader must know before quoting the probe's numbers. */
static void put_caveats(const Report *report, const ProbeRow *row)
{
    Notes notes = {0};
    for (size_t i = 0; i < report->count; i++) {
        if (row->probes[i])
            notes_add_caveats(&notes, i, row->probes[i]);
        else
            notes_add(&notes, i, TONE_QUIET, temp_format("The %s probe was not run.", row->name));
    }
    put_notes(report, NULL, &notes);
}

static void put_section(const Report *report, const ReportKind *kind, const ProbeRow *row,
                        const Drawings *drawings)
{
    Page *page = report->page;
    page_heading(page, "%s", heading_of(row));
    if (row->declared)
        page_text(page, BLOCK_PARAGRAPH, TONE_QUIET, "%s",
                  terms_of(row->declared->report_question));
    put_caveats(report, row);

    /* One device's findings fit beside the most telling figure; a table of several needs the
     * page's width. */
    size_t leading = drawings->count > 0 && report->count == 1 ? 1 : drawings->count;
    page_group_begin(page, GROUP_COLUMNS, "");
    for (size_t i = 0; i < leading; i++)
        page_image(report->page, &drawings->drawings[i].image);
    if (report->count == 1)
        kind->put_findings(report, row);
    for (size_t i = leading; i < drawings->count; i++)
        page_image(report->page, &drawings->drawings[i].image);
    page_group_end(page, GROUP_COLUMNS);
    if (report->count > 1)
        kind->put_findings(report, row);

    page_group_begin(page, GROUP_FOLD, "Method, how to read the figures, and exact numbers");
    if (row->declared)
        page_paragraph(page, "%s", terms_of(row->declared->method));
    drawings_explain(report, drawings);
    kind->put_numbers(report, row);
    page_group_end(page, GROUP_FOLD);
}

static void put_body(const Report *report, const ReportKind *kind, const Drawings *drawings)
{
    kind->put_key_findings(report);
    put_overview_figures(report, drawings);

    Notes surprising = notes_surprising(report->results, report->count);
    put_notes(report, "Worth knowing", &surprising);
    put_notes(report, "How to launch", report->options->advice);
    put_contents(report);

    for (size_t p = 0; p < report->comparison->probe_count; p++)
        put_section(report, kind, &report->comparison->probes[p], &drawings[p]);

    page_heading(report->page, SETUP);
    kind->put_setup(report);
    page_text(report->page, BLOCK_PARAGRAPH, TONE_QUIET, "Written by wgprobe " WGPROBE_VERSION ".");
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

static bool put_page(const Report *report, Error *error)
{
    const ReportKind *kind = report->count == 1 ? &DEVICE_REPORT : &COMPARISON_REPORT;
    size_t probe_count = report->comparison->probe_count;
    Drawings *drawings = temp_array(probe_count, sizeof *drawings);

    for (size_t p = 0; p < probe_count; p++) {
        const ProbeRow *row = &report->comparison->probes[p];
        if (row->declared && has_measurements(report, row) &&
            !drawings_make(report, row->declared, &drawings[p], error))
            return false;
    }

    Drawings ratios = {0};
    if (report->count > 1 && !drawings_make_ratios(report, &ratios, error))
        return false;

    const char *title = report->options->title;
    page_begin(report->page, *title ? title : kind->title(report));
    put_ratios(report, &ratios);
    put_body(report, kind, drawings);
    page_end(report->page);
    return true;
}

const char *report_write(const ReportOptions *options, PlotInputs inputs, Error *error)
{
    Result *const *results = inputs.results;
    size_t count = inputs.count;

    TextStream stream;
    Page page = {.out = text_stream_open(&stream), .format = options->format};
    Comparison *comparison = comparison_new((const Result *const *)results, count, &(Criteria){0});
    Report report = {
        .page = &page,
        .options = options,
        .results = results,
        .labels = inputs.labels,
        .keys = temp_array(count, sizeof *report.keys),
        .count = count,
        .comparison = comparison,
    };
    for (size_t i = 0; i < count; i++)
        report.keys[i] = result_key(i);

    bool ok = put_page(&report, error);
    const char *text = temp_keep(text_stream_close(&stream));
    return ok ? text : NULL;
}
