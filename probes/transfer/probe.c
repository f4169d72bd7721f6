#include "probes/transfer/transfer.h"

#include "core/temp.h"
#include "core/text.h"
#include "report/plots/figure.h"

static const char *sharing_surprise(const ProbeResult *result)
{
    return transfer_shares_memory(result)
               ? "The device shares the host's memory: a transfer is only a copy within it."
               : NULL;
}

static const char *upload_surprise(const ProbeResult *result)
{
    double download = probe_result_value(result, "download_bandwidth");
    return probe_result_finding(result, "upload_bandwidth")->host_paced && download > 0
               ? temp_format("Uploads do not fill the link, which carries downloads at %.3g GB/s.",
                             download)
               : NULL;
}

static const char *download_surprise(const ProbeResult *result)
{
    const Finding *download = probe_result_finding(result, "download_bandwidth");
    return download->host_paced
               ? temp_format("Downloads do not fill the link: they run at %.3g GB/s.",
                             download->estimate.value)
               : NULL;
}

static const char *overlap_surprise(const ProbeResult *result)
{
    bool overlaps = text_equal(probe_result_finding(result, "overlaps_kernel")->text, "yes");
    return overlaps ? NULL : "Uploads do not run beside a kernel that fills the device.";
}

/* A link of half the lanes keeps a little over half the rate. At these thresholds that is a gross
 * loss, which fails even if most cards share it. */
static const FindingSpec FINDINGS[] = {
    {"upload_bandwidth", KIND_RATE, "GB/s", BETTER_HIGHER, .label = "Upload from the host",
     .remark = "pinned memory",
     .meaning = "The rate of large transfers from pinned host memory to the device",
     .subject = "The upload rate from pinned memory", .reported_words = transfer_link,
     .surprise = upload_surprise, .threshold = 0.2, .headline = true,
     .summary = SUMMARY_THROUGHPUT},
    {"download_bandwidth", KIND_RATE, "GB/s", BETTER_HIGHER, .label = "Download to the host",
     .meaning = "The same from the device to pinned host memory",
     .subject = "The download rate to pinned memory", .surprise = download_surprise,
     .threshold = 0.2},
    {"duplex_bandwidth", KIND_RATE, "GB/s", BETTER_HIGHER, .label = "Both ways at once",
     .meaning = "The sum of both rates, with uploads and downloads on a queue each",
     .subject = "The rate of uploads and downloads at once", .threshold = 0.4},
    {"pageable_upload_bandwidth", KIND_RATE, "GB/s", BETTER_HIGHER, .label = "Upload, pageable",
     .meaning = "The rate of an upload of 16 MiB from ordinary memory, which the host's CPU copies",
     .subject = "The upload rate from pageable memory", .surprise = sharing_surprise,
     .threshold = 0.3, .host_paced = true, .only_noted = true},
    {"pageable_download_bandwidth", KIND_RATE, "GB/s", BETTER_HIGHER, .label = "Download, pageable",
     .meaning = "The same for a download", .subject = "The download rate to pageable memory",
     .threshold = 0.3, .host_paced = true, .only_noted = true},
    {"transfer_latency", KIND_TIME, "us", BETTER_LOWER, .label = "Smallest transfer",
     .meaning = "The time to download 4 bytes to ordinary memory, and wait for them",
     .subject = "The time of the smallest transfer",
     .sentence = "Reading one word back from the device takes {}", .threshold = 0.45,
     .host_paced = true, .only_noted = true},
    {"overlaps_kernel", KIND_TEXT, NULL, BETTER_NONE, .label = "Uploads overlap a kernel",
     .meaning = "`yes` if pinned uploads run beside a kernel that fills the device, on another "
                "queue; else `no`",
     .subject = "Whether an upload overlaps a kernel", .surprise = overlap_surprise},
    {0},
};

static const char COLUMNS[] = "bytes,transfers,time_us,low_us,high_us";

static const SeriesSpec SERIES[] = {
    {"upload", COLUMNS, "One upload from pinned memory against its size, call and wait included."},
    {"download", COLUMNS, "The same for a download."},
    {"pageable_upload", COLUMNS, "The same for an upload from ordinary memory."},
    {"pageable_download", COLUMNS, "The same for a download to ordinary memory."},
    {"upload_run", COLUMNS, "Several pinned uploads in a row, with one wait."},
    {"download_run", COLUMNS, "The same for downloads."},
    {"duplex_run", COLUMNS, "Both of those at once."},
    {"kernel_alone", COLUMNS, "A kernel that fills the device for as long as `upload_run` takes."},
    {"kernel_and_upload", COLUMNS, "That kernel and those uploads at once."},
    {0},
};

extern const Figure transfer_figures[];

const Probe transfer_probe = {
    .name = "transfer",
    .question = "When is it worth sending work to the device?",
    .heading = "Transfers",
    .report_question = "What does it cost to move data to the device and back?",
    .method = "The transfer probe times uploads and downloads of growing size on the host's clock, "
              "from pinned and from ordinary memory, and checks that every page arrived.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = transfer_figures,
    .measure = transfer_measure,
    .analyse = transfer_analyse,
};
