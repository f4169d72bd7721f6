/* What a shell can offer for an option's value. */
#pragma once

#include "cli/command.h"

typedef enum {
    OFFER_NOTHING,
    OFFER_FILES,
    OFFER_FOLDERS,
    OFFER_DEVICES, /* its words, and the ids that `wgprobe list` prints */
    OFFER_ONE_WORD,
    OFFER_WORD_LIST /* words, joined by commas */
} OfferKind;

typedef struct {
    OfferKind kind;
    const char *words; /* temporary, and separated by spaces; may be NULL */
} Offer;

/* Goes by the option's choices, or else by what help calls its value. */
Offer completion_offer(const Option *option);
