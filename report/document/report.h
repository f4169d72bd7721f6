/* What a report says: the key findings and figures on top, a section for each probe, and the
 * set-up. */
#pragma once

#include "report/compare/comparison.h"
#include "report/plots/plot.h"
#include "report/plots/style.h"
#include "report/summary/notes.h"

typedef struct {
    Format format; /* HTML or Markdown */
    PlotStyle style;
    const char *title;        /* empty for the device's name */
    const char *image_folder; /* for a Markdown page's plots; it lies beside the page */
    const Notes *advice;      /* how to launch on each device */
} ReportOptions;

typedef struct {
    Page *page;
    const ReportOptions *options;
    Result *const *results;
    const Label *labels;
    const char **keys; /* "A", "B" */
    size_t count;
    const Comparison *comparison; /* also of a single result, for its rows */
} Report;

/* The parts that differ between a report on one device and a comparison. */
typedef struct {
    const char *(*title)(const Report *report);
    void (*put_key_findings)(const Report *report);
    void (*put_findings)(const Report *report, const ProbeRow *row);
    void (*put_numbers)(const Report *report, const ProbeRow *row);
    void (*put_setup)(const Report *report);
} ReportKind;

extern const ReportKind DEVICE_REPORT;
extern const ReportKind COMPARISON_REPORT;

/* The page for at least one result, as a temporary string. NULL if there is no gnuplot, or an image
 * could not be written. */
const char *report_write(const ReportOptions *options, PlotInputs inputs, Error *error);

/* figures.c: the plots of one probe, each drawn once however often it is shown. */
typedef struct {
    const Figure *figure;
    Image image;
} Drawing;

typedef struct {
    Drawing *drawings;
    size_t count;
    Notes missing; /* what could not be drawn, and why */
} Drawings;

/* Fails as report_write() does. */
bool drawings_make(const Report *report, const Probe *probe, Drawings *drawings, Error *error);

/* The figure of ratios, for the page's whole width. Fails alike. */
bool drawings_make_ratios(const Report *report, Drawings *drawings, Error *error);

/* How to read each figure, and which are missing. */
void drawings_explain(const Report *report, const Drawings *drawings);
