#include "sweep/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "probes/saturation/waves_text.h"
#include "report/fact.h"
#include "report/finding_text.h"
#include "report/table.h"
#include "sweep/space.h"
#include "sweep/wording.h"

enum {
    TIES_SHOWN = 8,
    RUNNERS_UP_SHOWN = 4
};

typedef struct {
    FILE *out;
    const ProbeResult *probe;
    const Sweep *sweep;
    Vocabulary vocabulary;
} Printer;

/* As fact_print(), in the vocabulary. */
static void say(const Printer *printer, const char *label, char *text)
{
    fact_print(printer->out, label, vocabulary_take(printer->vocabulary, text));
}

static const char *chooser(const Printer *printer)
{
    return sweep_is_cuda(printer->probe) ? "CUDA's hint" : "driver";
}

static void print_heading(const Printer *printer, const Result *result)
{
    static const char *const LIMITS[][3] = {
        {"max_group_size", "work-groups of up to", "work-items"},
        {"preferred_multiple", "multiples of", "preferred"},
        {"registers", "", "registers"},
        {"local_memory_bytes", "", "bytes of local memory of its own"},
        {"private_memory_bytes", "", "bytes of private memory"},
    };

    const cJSON *parameters = printer->probe->parameters;

    char *heading = text_format("%s on %s (%s)%s%s", json_text(parameters, "kernel"),
                                result->device.name, result->device.id,
                                cJSON_IsTrue(json_get(parameters, "cold")) ? ", cold cache" : "",
                                printer->sweep->verified ? "" : ": unverified");
    text_wrap(printer->out, heading, 0, TERMINAL_WIDTH);
    free(heading);

    char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        double value = json_number(json_get(parameters, "kernel_limits"), LIMITS[i][0]);
        if (!isnan(value))
            text_append(&text, "%s %s%s%.0f %s",
                        text ? "," : "as the driver reports them:", LIMITS[i][1],
                        *LIMITS[i][1] ? " " : "", value, LIMITS[i][2]);
    }
    say(printer, "limits", text);
    say(printer, "warning", text_copy(probe_warning(printer->probe)));
    if (printer->sweep->same_work)
        say(printer, "note",
            text_copy("every size does the same work, so sizes are judged by their whole time. For "
                      "a grid-stride loop, give the problem as --global and the launch as --grid"));
}

static void print_table(const Printer *printer)
{
    const Sweep *sweep = printer->sweep;
    const char *unit = sweep->same_work ? "us" : "ns/item";
    bool has_driver = !json_text(printer->probe->parameters, "driver_untimed");

    Table table = {0};
    table_add_column(&table, "global");
    if (has_driver) {
        table_add_column(&table, "%s", chooser(printer));
        table_add_column(&table, "%s", unit);
    }
    table_add_column(&table, "best");
    table_add_column(&table, "%s", unit);
    table_add_columns(&table, has_driver ? "gain,why slow" : "why slow");

    for (const SweptSize *size = sweep->sizes; size < sweep->sizes + sweep->count; size++) {
        double scale = sweep->same_work ? 1 : sweep_item_ns(size, estimate_exact(1)).value;
        table_add_text(&table, shape_text(size->global).text);
        if (has_driver) {
            table_add_text(&table,
                           size->driver_local.dims ? shape_text(size->driver_local).text : "?");
            table_add_number(&table,
                             size->driver_too_short ? (double)NAN : scale * size->driver_us.value);
        }
        table_take_text(&table, sweep_words_launch(size->shapes[0].launch));
        table_add_number(&table,
                         size->too_short ? (double)NAN : scale * size->shapes[0].time_us.value);

        if (size->too_short && size->split_is_slow)
            table_add_format(&table, ">%.1fx", size->least_gain);
        else if (!isnan(size->gain.value))
            table_add_format(&table, "%.2fx", size->gain.value);
        else if (has_driver)
            table_add_text(&table, NULL);

        Error unsettled;
        const char *cause = sweep_cause(size, &unsettled);
        table_add_text(&table, cause ? cause : "inconclusive");
    }

    table_print(printer->out, &table, FORMAT_TABLE);
    table_free(&table);
}

static char *describe_best(const SweptSize *size)
{
    const SweptShape *best = &size->shapes[0];
    Shape padded = shape_padded(best->launch.grid, best->launch.local);

    char *text = sweep_words_launch(best->launch);
    if (!shape_equal(padded, size->global))
        text_append(&text, ", %s %s", swept_is_padded(best->launch) ? "padded to" : "in a grid of",
                    shape_text(padded).text);
    text_append(&text, ": %s",
                size->too_short ? "too short to time" : time_words(best->time_us).text);
    if (*best->launch.macros)
        return text;

    for (size_t i = 1, shown = 0; i < size->shape_count && shown < TIES_SHOWN; i++) {
        if (size->shapes[i].tied)
            text_append(&text, "%s %s", shown++ ? "," : "; tied with",
                        shape_text(size->shapes[i].launch.local).text);
    }
    if (size->tie_count > TIES_SHOWN)
        text_append(&text, " and %zu more", size->tie_count - TIES_SHOWN);
    return text;
}

/* With macros, a launch takes a line of its own. */
static void print_runners_up(const Printer *printer, const SweptSize *size)
{
    for (size_t i = 1; i < size->shape_count && i <= RUNNERS_UP_SHOWN && !size->too_short; i++) {
        const SweptShape *shape = &size->shapes[i];
        if (!*shape->launch.macros)
            return;

        char *text = sweep_words_launch(shape->launch);
        if (shape->tied)
            text_append(&text, ": tied");
        else
            text_append(&text, ": %.2f times as long",
                        shape->time_us.value / size->shapes[0].time_us.value);
        say(printer, i == 1 ? "next" : "", text);
    }
}

static char *describe_rate(Estimate rate, const char *unit, double peak, const char *of_what)
{
    if (isnan(rate.value))
        return NULL;

    char *text = text_copy(number_text(rate.value));
    const char *peak_text = number_text(peak);
    text_append(&text, " %s", unit);
    if (peak > 0)
        text_append(&text, ", %.0f%% of the %s %s measured %s", 100 * rate.value / peak, peak_text,
                    unit, of_what);
    return text;
}

static void print_rates(const Printer *printer, const SweptSize *size)
{
    double peak = probe_result_parameter(printer->probe, "peak_gb_per_s");
    char *text = describe_rate(size->gb_per_s, "GB/s", peak, "for main memory");
    if (size->gb_per_s.low > peak && !cJSON_IsTrue(json_get(printer->probe->parameters, "cold")))
        text_append(&text, "; the cache serves some, which --cold prevents");
    say(printer, "  bandwidth", text);

    peak = probe_result_parameter(printer->probe, "peak_gflops");
    say(printer, "  arithmetic", describe_rate(size->gflops, "GFLOP/s", peak, "for float FMAs"));
}

static char *describe_residency(const SweptSize *size)
{
    if (!size->resident_waves.size)
        return text_copy("the work-groups held at once could not be counted");

    bool exact = size->resident_has_registers;
    double registers = size->shapes[0].registers;
    char *text = text_format("%s%" PRIu64 " such work-groups at once", exact ? "" : "at most ",
                             size->resident_waves.size);
    if (!isnan(size->occupancy))
        text_append(&text, ", an occupancy of %s", percent_words(size->occupancy).text);
    if (exact && !isnan(registers))
        text_append(&text, ", with its %.0f registers", registers);
    if (!exact)
        text_append(&text, "; the driver does not tell its registers, which may allow fewer");
    return text;
}

static char *describe_driver(const ProbeResult *probe, const SweptSize *size)
{
    if (json_text(probe->parameters, "driver_untimed"))
        return text_format("not timed: %s", sweep_why_no_driver(probe, size));

    char *text = text_copy(size->driver_local.dims ? shape_text(size->driver_local).text
                                                   : "its shape is unknown");
    if (isnan(size->driver_us.value))
        text_append(&text, "; not timed: %s", sweep_why_no_driver(probe, size));
    else
        text_append(&text, ": %s",
                    size->driver_too_short ? "too short to time"
                                           : time_words(size->driver_us).text);

    if (!isnan(size->gain.value))
        text_append(&text, "; the best is %.2f times as fast (%.2f to %.2f)", size->gain.value,
                    size->gain.low, size->gain.high);
    else if (size->split_is_slow)
        text_append(&text, "; the best is over %.1f times as fast", size->least_gain);
    return text;
}

static char *describe_cause(const Sweep *sweep, const SweptSize *size)
{
    Error unsettled;
    const char *cause = sweep_cause(size, &unsettled);
    char *text =
        cause ? text_format("%s.", cause) : text_format("inconclusive: %s.", unsettled.message);
    if (size->noisy)
        return text;

    if (size->split_is_slow)
        text_append(&text, " Give the local size yourself.");
    if (size->remainder == REMAINDER_DISPATCH) {
        text_append(&text,
                    " Starting as many empty work-groups takes %s: give each work-item more to do, "
                    "and launch fewer.",
                    time_words(estimate_exact(size->dispatch_us)).text);
        return text;
    }

    if (size->remainder != REMAINDER_NONE)
        text_append(&text, " At best, %s costs %.2f times what it does at %s.",
                    sweep->same_work ? "the work" : "an item", size->over_cheapest.value,
                    shape_text(sweep->cheapest->global).text);
    if (size->remainder == REMAINDER_TAIL || size->remainder == REMAINDER_PART_TAIL)
        text_append(&text,
                    " The launch fills %s of its waves: give it more work-items, or whole waves.",
                    percent_words(size->fill).text);
    if (size->remainder == REMAINDER_OTHER || size->remainder == REMAINDER_PART_TAIL)
        text_append(&text,
                    " The tail does not explain %s: look at caches, strides and the work per item.",
                    size->remainder == REMAINDER_OTHER ? "that" : "it all");
    if (sweep->count == 1)
        text_append(&text, " To judge the size itself, sweep others beside it.");
    return text;
}

static char *describe_tried(const SweptSize *size)
{
    char *text = text_format("%zu launch%s", size->shape_count, size->shape_count == 1 ? "" : "es");
    for (unsigned i = 0, named = 0; i < sizeof size->restored * 8; i++) {
        if (size->restored >> i & 1)
            text_append(&text, "%s %u", named++ ? " and" : ", restoring argument", i + 1);
    }
    if (size->refused)
        text_append(&text, "; %" PRIu64 " more cannot be launched", size->refused);
    if (size->skipped)
        text_append(&text, "; %" PRIu64 " more %s", size->skipped,
                    size->rejected_count > size->wrong_count ? "not tried" : "left to --thorough");
    return text;
}

static void print_size(const Printer *printer, const SweptSize *size)
{
    const ProbeResult *probe = printer->probe;
    fprintf(printer->out, "\n%s\n", shape_text(size->global).text);
    say(printer, "best", describe_best(size));
    print_rates(printer, size);
    say(printer, "  resident", describe_residency(size));
    fact_print_waves(printer->out, size->unit_waves, size->resident_waves);
    print_runners_up(printer, size);
    say(printer, chooser(printer), describe_driver(probe, size));
    say(printer, "why slow", describe_cause(printer->sweep, size));

    say(printer, checked_is_verified(size->checked) ? "checked" : "unverified",
        sweep_words_checked(probe, size));
    for (LaunchVerdict verdict = VERDICT_WRONG; verdict < VERDICT_COUNT; verdict++)
        say(printer, verdict <= VERDICT_BEFORE_START ? "wrong" : "failed",
            sweep_words_rejected(probe, size, verdict));
    say(printer, "timed", describe_tried(size));
}

void sweep_print(FILE *out, const Result *result, const ProbeResult *probe, Vocabulary vocabulary)
{
    Sweep sweep = sweep_read(probe);
    Printer printer = {out, probe, &sweep, vocabulary};
    if (sweep.count > 0) {
        print_heading(&printer, result);
        fputc('\n', out);
        print_table(&printer);
        for (size_t i = 0; i < sweep.count; i++)
            print_size(&printer, &sweep.sizes[i]);
        fputc('\n', out);
    }
    sweep_free(&sweep);
}

void sweep_print_conclusion(FILE *out, const ProbeResult *probe, Vocabulary vocabulary)
{
    Sweep sweep = sweep_read(probe);
    if (sweep.count > 0) {
        const SweptSize *size = &sweep.sizes[sweep.count - 1];
        char *sentence = vocabulary_take(vocabulary, sweep_words_conclusion(probe, size));
        char *options = macros_as_options(size->shapes[0].launch.macros);
        char *line = sweep_launch_line(probe, size);

        fputc('\n', out);
        text_wrap(out, sentence, 0, TERMINAL_WIDTH);
        if (*options)
            fprintf(out, "    // built with %s\n", options);
        fprintf(out, "    %s\n", line);

        free(line);
        free(options);
        free(sentence);
    }
    sweep_free(&sweep);
}
