/* A judged fleet in each format. docs/fleet.md describes the CSV columns and JSON keys. */
#pragma once

#include "report/fleet/fleet.h"
#include "report/page.h"

/* Without `all`, only the main findings and the first cards that pass with notes are listed. */
void fleet_print_page(Page *page, const Fleet *fleet, bool all);
void fleet_print_html(FILE *out, const Fleet *fleet);
void fleet_print_junit(FILE *out, const Fleet *fleet);
void fleet_print_records(FILE *out, Format format, const Fleet *fleet);

/* The parts that the HTML page shares with the others. */
void fleet_print_verdict(Page *page, const Fleet *fleet);
void fleet_print_cards(Page *page, const Fleet *fleet, bool all);
void fleet_print_usual(Page *page, const Group *group, bool all);
