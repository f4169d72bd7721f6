/* What figures and reports call the results that they show. All texts are temporary. */
#pragma once

#include "core/result.h"
#include "core/text_list.h"

typedef struct {
    const char *full;     /* the device, the backend, and what tells it from the other results */
    const char *in_title; /* the same without a backend that all share, and cut to suit a title */
    const char *card;     /* the device alone, cut alike; several results may have the same */
} Label;

/* A label for each result. `legends` is empty, or has the author's own text for each. */
const Label *labels_make(Result *const *results, size_t count, TextList legends);

/* "H100 and H200", or "H100 and H200 (6 results)" where a card's name repeats. */
const char *labels_cards_text(const Label *labels, size_t count);

/* "A", "A and B", or "A, B and C". NULL for an empty list. */
const char *names_joined(TextList names);

/* Clean text with an ellipsis for its middle, if it has more than `limit` characters. */
const char *label_shortened(const char *text, size_t limit);

/* "OpenCL" for "opencl", and so on; an unknown backend goes by its own name. */
const char *backend_title(const char *backend);
