#include "probes/transfer/transfer.h"

#include <math.h>

#include "core/temp.h"
#include "harness/timing/variants.h"

Estimate transfer_rate(const Series *series, size_t row)
{
    const double bytes_per_us_in_gbps = 1e3;

    double bytes = series_value(series, row, "bytes") * series_value(series, row, "transfers");
    return bytes > 0 ? estimate_ratio(estimate_exact(bytes / bytes_per_us_in_gbps),
                                      variant_time(series, row))
                     : NO_ESTIMATE;
}

static Estimate last_rate(const ProbeResult *result, const char *name)
{
    const Series *series = probe_result_series(result, name);
    return transfer_rate(series, series_rows(series) - 1);
}

const char *transfer_link(const ProbeResult *result)
{
    /* The share of a lane's bits that is left after its line code, or its flits' own bytes. */
    static const struct {
        double gigatransfers;
        double share;
    } GENERATIONS[] = {{2.5, 8.0 / 10},   {5, 8.0 / 10},     {8, 128.0 / 130},
                       {16, 128.0 / 130}, {32, 128.0 / 130}, {64, 242.0 / 256}};
    const double bits_per_byte = 8;

    double speed = probe_result_parameter(result, "link_gigatransfers");
    double lanes = probe_result_parameter(result, "link_lanes");
    double measured =
        fmax(last_rate(result, "upload_run").low, last_rate(result, "download_run").low);

    /* A virtual machine makes its links up, and some GPUs have another link beside this one. */
    for (size_t i = 0; i < COUNT_OF(GENERATIONS); i++) {
        double limit_gbps = speed * GENERATIONS[i].share * lanes / bits_per_byte;
        if (speed == GENERATIONS[i].gigatransfers && measured <= limit_gbps)
            return temp_format("PCIe %zu.0 x%g", i + 1, lanes);
    }
    return NULL;
}

bool transfer_shares_memory(const ProbeResult *result)
{
    return probe_result_parameter(result, "shares_host_memory") == 1;
}

static Finding *add_pinned_rate(ProbeResult *result, const char *finding, const char *series)
{
    return probe_result_series(result, series)
               ? variant_add_estimate(result, finding, series, last_rate(result, series))
               : variant_add_missing(result, finding, "pinned");
}

/* A link has as many lanes each way, at one speed. So what holds back only one direction is the
 * host: its memory, or its way to the link. */
static void add_pinned_rates(ProbeResult *result)
{
    const double even = 0.9;

    Finding *up = add_pinned_rate(result, "upload_bandwidth", "upload_run");
    Finding *down = add_pinned_rate(result, "download_bandwidth", "download_run");
    Finding *both = add_pinned_rate(result, "duplex_bandwidth", "duplex_run");
    up->host_paced = up->estimate.value < even * down->estimate.value;
    down->host_paced = down->estimate.value < even * up->estimate.value;
    both->host_paced = up->host_paced || down->host_paced;
}

/* Interference only adds time, so the fastest of each kind of run are compared. */
static void add_overlap(ProbeResult *result)
{
    const double most_hidden = 0.7;
    const double little_hidden = 0.3;
    const double most_imbalance = 4;

    double upload_us = variant_time(probe_result_series(result, "upload_run"), 0).low;
    double kernel_us = variant_time(probe_result_series(result, "kernel_alone"), 0).low;
    double both_us = variant_time(probe_result_series(result, "kernel_and_upload"), 0).low;
    double shorter_us = fmin(upload_us, kernel_us);
    double hidden = (upload_us + kernel_us - both_us) / shorter_us;

    if (isnan(hidden))
        variant_add_missing(result, "overlaps_kernel", "pinned");
    else if (fmax(upload_us, kernel_us) > most_imbalance * shorter_us)
        finding_add_unsettled(result, "overlaps_kernel",
                              "the upload and the kernel took too different times to tell");
    else if (hidden >= most_hidden || hidden <= little_hidden)
        finding_add_text(result, "overlaps_kernel", hidden >= most_hidden ? "yes" : "no");
    else
        finding_add_unsettled(result, "overlaps_kernel",
                              "together they save only %.0f%% of the shorter one's time",
                              100 * hidden);
}

void transfer_analyse(ProbeResult *result)
{
    add_pinned_rates(result);
    variant_add_estimate(result, "pageable_upload_bandwidth", "pageable_upload",
                         last_rate(result, "pageable_upload"));
    variant_add_estimate(result, "pageable_download_bandwidth", "pageable_download",
                         last_rate(result, "pageable_download"));
    variant_add_estimate(result, "transfer_latency", "pageable_download",
                         variant_time(probe_result_series(result, "pageable_download"), 0));
    add_overlap(result);

    variant_require(result, variant_refusal(result, "pinned") ? "pageable_upload_bandwidth"
                                                              : "upload_bandwidth");
}
