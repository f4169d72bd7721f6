/* Clean text (see text_clean), printed so that it stays text. */
#pragma once

#include <stdio.h>

/* For the content, or a double-quoted attribute, of XML or HTML: the text itself, or a temporary.
 */
const char *markup_xml(const char *text);

/* A whole element on a line of its own. `attributes` is markup, and empty or led by a space. */
void markup_put_element(FILE *out, const char *name, const char *attributes, const char *text);

/* As part of a URL's path, in an attribute or a Markdown link. */
void markup_put_url(FILE *out, const char *text);

/* As the content of a data URL, in a single-quoted attribute, where less needs encoding. */
void markup_put_data_url(FILE *out, const char *text);

/* One cell of clean text. What a spreadsheet would run as a formula gets a leading apostrophe. */
void markup_put_csv(FILE *out, const char *text);

/* As a quoted string that gnuplot shows as it is, and never runs. */
void markup_put_gnuplot(FILE *out, const char *text);
