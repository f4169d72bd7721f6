/* What a report says: the findings on top, a section for each probe, and the set-up. */
#pragma once

#include "report/compare/comparison.h"
#include "report/page.h"
#include "report/plots/plot.h"
#include "report/plots/style.h"

typedef struct {
    Format format; /* HTML or Markdown */
    PlotStyle style;
    const char *title;        /* empty for the device's name */
    const char *image_folder; /* for a Markdown page's plots; it lies beside the page */
} ReportOptions;

typedef struct {
    Page *page;
    const ReportOptions *options;
    Vocabulary vocabulary;
    Result *const *results;
    char **labels;
    size_t count;
    const Comparison *comparison; /* also of a single result, for its rows */
} Report;

/* The parts that differ between a report on one device and a comparison. */
typedef struct {
    char *(*title)(const Report *report); /* to free() */
    void (*introduce)(const Report *report);
    void (*summarise)(const Report *report, const ProbeRow *row);
    void (*tabulate)(const Report *report, const ProbeRow *row);
    void (*describe_setup)(const Report *report);
} ReportKind;

extern const ReportKind DEVICE_REPORT;
extern const ReportKind COMPARISON_REPORT;

/* The page for at least one result, to free(). NULL if there is no gnuplot, or an image could not
 * be written. */
char *report_write(const ReportOptions *options, Result *const *results, size_t count,
                   Error *error);

/* A figure's plots, and how to read them. Fails as report_write() does. */
bool report_figure(const Report *report, const Probe *probe, const Figure *figure, Error *error);

/* For the kinds: a list item about one result, led by its key in a comparison. Takes `sentence`
 * over; NULL adds nothing. Returns whether it added one. */
bool report_item(const Report *report, size_t result, Tone tone, char *sentence);
