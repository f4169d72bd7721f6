#include "report/summary/summary.h"

#include <string.h>

#include "core/integers.h"
#include "core/text.h"
#include "core/text_stream.h"
#include "report/plots/labels.h"
#include "report/summary/key_findings.h"

enum {
    /* For a run of at most this many probes, the summary also lists their other findings. */
    FEW_PROBES = 3,
    /* To save lines, notes past this many, and quiet ones, are dropped before any key finding. */
    NOTES_ALWAYS_WANTED = 3,
    LONGEST_NAME = 72
};

typedef struct {
    const Summary *summary;
    const char *names[SUMMARY_MAX_BACKENDS];
    KeyFindings key;
    Notes others; /* the remaining findings of a run of few probes */
    Notes notes;

    /* How much is shown; shorten() reduces these. */
    bool dense;
    size_t others_shown;
    size_t notes_shown;
} Layout;

bool summary_can_pair(const Result *a, const Result *b)
{
    return text_equal(a->label, b->label) && !text_equal(a->device.backend, b->device.backend) &&
           a->device.part_units == b->device.part_units &&
           device_record_same_card(&a->device, &b->device);
}

Vocabulary summary_vocabulary(Result *const *results, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool cuda = false;
        for (size_t j = 0; j < count; j++)
            cuda = cuda || (text_equal(results[j]->device.backend, "cuda") &&
                            (i == j || summary_can_pair(results[i], results[j])));
        if (!cuda)
            return VOCABULARY_OPENCL;
    }
    return VOCABULARY_CUDA;
}

/* ", sm_90" if a backend reports that; else empty. Other vendors put theirs in the name. */
static const char *architecture_text(const Summary *summary)
{
    for (size_t i = 0; i < summary->count; i++) {
        const char *architecture = device_architecture(&summary->results[i]->device);
        if (architecture)
            return temp_format(", %s", architecture);
    }
    return "";
}

static void print_title(Page *page, const Summary *summary)
{
    const Result *result = summary->results[0];
    const char *name = label_shortened(result->device.name, LONGEST_NAME);
    const char *host = label_shortened(result->label, LONGEST_NAME);
    const char *driver = label_shortened(result->device.driver, LONGEST_NAME);

    for (size_t i = 0; i < summary->count; i++) {
        const DeviceRecord *device = &summary->results[i]->device;
        name = temp_format("%s%s%.20s", name, i == 0 ? " (" : ", ",
                           *device->id ? device->id : device->backend);
    }
    page_paragraph(page, "%s%s)%s%s%s%s", name, architecture_text(summary), *host ? " on " : "",
                   host, *driver ? ", driver " : "", driver);

    const char *part = part_sentence(result);
    if (part)
        page_paragraph(page, "%s", part);
}

/* The first number that a backend reports. The table has room for one; the notes give others. */
static const char *shared_reported_text(const Summary *summary, const FindingRow *row)
{
    for (size_t i = 0; i < summary->count; i++) {
        const char *reported = words_reported(row->readings[i]);
        if (reported)
            return reported;
    }
    return NULL;
}

static void add_side_by_side(Table *table, const Summary *summary, const FindingRow *row)
{
    table_add_text(table, shared_reported_text(summary, row));

    const char *points[SUMMARY_MAX_BACKENDS];
    bool known = false;
    for (size_t i = 0; i < summary->count; i++) {
        points[i] = key_saturates_at_text(row->readings[i]);
        known = known || points[i];
    }
    if (!known)
        return;

    table_add_text(table, "... saturates at");
    for (size_t i = 0; i < summary->count; i++)
        table_add_text(table, points[i]);
    table_add_text(table, NULL);
}

static void print_key_findings(Page *page, const Layout *layout)
{
    const Summary *summary = layout->summary;
    Table table = {.layout = LAYOUT_INDENTED};
    table_add_column(&table, "%s", "");
    for (size_t i = 0; i < summary->count; i++)
        table_add_column(&table, "%s", summary->count > 1 ? layout->names[i] : "Measured");
    table_add_column(&table, "%s", summary->count > 1 ? "Reported" : "");

    for (size_t k = 0; k < layout->key.count; k++) {
        const KeyFinding *finding = &layout->key.findings[k];
        const char *section = key_finding_section(finding, k > 0 ? finding - 1 : NULL);
        if (section)
            table_add_section(&table, section);

        table_add_text(&table, words_label(finding->first));
        for (size_t i = 0; i < summary->count; i++)
            table_add_text(&table, key_value_text(finding->row->readings[i]));
        if (summary->count > 1)
            add_side_by_side(&table, summary, finding->row);
        else
            table_add_text(&table, key_remark_text(finding->first));
    }
    page_table(page, &table);
}

static void print_list(Page *page, const Layout *layout, const char *title, const Notes *notes,
                       size_t shown)
{
    if (notes->count == 0)
        return;

    if (shown < notes->count)
        page_paragraph(page, "%s (%zu of %zu; `wgprobe show` and `wgprobe report` give more)",
                       title, shown, notes->count);
    else
        page_paragraph(page, "%s", title);

    Page list = {.out = page->out, .format = page->format, .dense = true};
    notes_print(&list, notes, shown, layout->names, layout->summary->count);
}

static const char *render(const Layout *layout)
{
    const Notes *advice = layout->summary->advice;
    TextStream stream;
    Page page = {text_stream_open(&stream), FORMAT_TABLE, .dense = layout->dense};

    print_title(&page, layout->summary);
    print_key_findings(&page, layout);
    print_list(&page, layout, "Findings", &layout->others, layout->others_shown);
    print_list(&page, layout, "Worth knowing", &layout->notes, layout->notes_shown);
    print_list(&page, layout, "How to launch", advice, advice->count);
    return temp_keep(text_stream_close(&stream));
}

static bool drop_minor_finding(KeyFindings *key)
{
    for (size_t k = key->count; k-- > 0;) {
        if (!key->findings[k].spec->headline) {
            key->count--;
            memmove(&key->findings[k], &key->findings[k + 1],
                    (key->count - k) * sizeof *key->findings);
            return true;
        }
    }
    return false;
}

/* Drops the least important lines from the layout. False if there are none left to drop. */
static bool shorten(Layout *layout)
{
    if (!layout->dense) {
        layout->dense = true;
        return true;
    }
    if (layout->others_shown > 0) {
        layout->others_shown--;
        return true;
    }

    size_t shown = layout->notes_shown;
    bool spare_note = shown > NOTES_ALWAYS_WANTED ||
                      (shown > 0 && layout->notes.notes[shown - 1].tone == TONE_QUIET);
    if (!spare_note && drop_minor_finding(&layout->key))
        return true;
    if (layout->notes_shown == 0)
        return false;

    layout->notes_shown--;
    return true;
}

static size_t count_lines(const char *text)
{
    size_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static void add_other_findings(Notes *others, size_t result, const ProbeResult *probe)
{
    if (probe->status == STATUS_UNSUPPORTED)
        notes_add_caveats(others, result, probe);

    for (size_t f = 0; f < probe->finding_count && others->count < SUMMARY_MAX_LINES; f++) {
        Reading reading = {probe, probe->findings[f]};
        const FindingSpec *spec = reading_spec(reading);
        if (!reading.finding->unsupported && (!spec || spec->summary == SUMMARY_NONE))
            notes_add(others, result, TONE_PLAIN, words_sentence(reading));
    }
}

void summary_print(FILE *out, const Summary *summary)
{
    Result *const *results = summary->results;
    size_t most_lines = SUMMARY_MAX_LINES * summary->count;
    Comparison *comparison =
        comparison_new((const Result *const *)results, summary->count, &(Criteria){0});
    Layout layout = {summary, .key = key_findings_of(comparison),
                     .notes = notes_surprising(results, summary->count)};

    for (size_t i = 0; i < summary->count; i++) {
        layout.names[i] = temp_format("%.20s", backend_title(results[i]->device.backend));
        for (size_t p = 0; comparison->probe_count <= FEW_PROBES && p < results[i]->probe_count;
             p++)
            add_other_findings(&layout.others, i, results[i]->probes[p]);
    }
    layout.others_shown = layout.others.count;
    layout.notes_shown = min_u64(layout.notes.count, most_lines);

    const char *text = render(&layout);
    while (count_lines(text) > most_lines && shorten(&layout))
        text = render(&layout);
    fputs(text, out);
}
