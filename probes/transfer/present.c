#include "probes/transfer/transfer.h"

#include "report/plots/charts.h"

/* Smaller transfers take as long as the smallest, and would only stretch the axes. */
static const double FIRST_DRAWN_BYTES = 4 << 10;

static Curve curve_of(Layer *layer, const ProbeResult *probe, const char *name, const char *words)
{
    const Series *series = probe_result_series(probe, name);
    Series *table = layer_table(layer, name, "bytes,gbps,low,high");
    for (size_t row = 0; row < series_rows(series); row++) {
        double bytes = series_value(series, row, "bytes");
        Estimate gbps = transfer_rate(series, row);
        if (bytes >= FIRST_DRAWN_BYTES)
            SERIES_ROW(table, {"bytes", bytes}, ESTIMATE_CELLS("gbps", gbps));
    }
    return (Curve){words, table};
}

static bool fill_sizes(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    double pinned = probe_result_value(probe, "upload_bandwidth");
    double pageable = probe_result_value(probe, "pageable_upload_bandwidth");
    if (pinned > 0 && pageable > 0)
        layer_title(layer, "Large uploads run at %s GB/s from pinned memory, and %s from pageable",
                    phrase_number(pinned), phrase_number(pageable));
    else if (pinned > 0 || pageable > 0)
        layer_title(layer, "Large uploads run at %s GB/s from %s memory",
                    phrase_number(pinned > 0 ? pinned : pageable),
                    pinned > 0 ? "pinned" : "pageable");

    if (pinned > 0)
        layer_brief(layer, "%s GB/s", phrase_number(pinned));
    else if (pageable > 0)
        layer_brief(layer, "%s GB/s (pageable)", phrase_number(pageable));

    const char *link = transfer_link(probe);
    if (transfer_shares_memory(probe))
        layer_setup(layer, "one transfer at a time, within the host's memory");
    else
        layer_setup(layer, "one transfer at a time%s%s", link ? ", on " : "", link ? link : "");

    Curve curves[] = {
        curve_of(layer, probe, "upload", "Upload, pinned"),
        curve_of(layer, probe, "download", "Download, pinned"),
        curve_of(layer, probe, "pageable_upload", "Upload, pageable"),
        curve_of(layer, probe, "pageable_download", "Download, pageable"),
    };
    CurveAxes axes = {"Bytes in a transfer", "GB/s", "bytes", .y_column = "gbps"};
    return chart_curves(layer, &axes, curves, COUNT_OF(curves)) > 1 ||
           error_set(why_not, "no transfers were timed");
}

const Figure transfer_figures[] = {
    {
        .name = "transfer-sizes",
        .subject = "The rate of a transfer between host and device, against its size",
        .reading = "While a curve rises in proportion, the call and the wait take all the time, so "
                   "join small transfers. Where it levels off, pinned memory meets the link's "
                   "limit, and pageable memory that of the host's CPU.",
        .script = CURVES_SCRIPT,
        .overlay_title = "Upload rate",
        .fill = fill_sizes,
    },
    {0},
};
