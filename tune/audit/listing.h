/* The kernels of an audit that are worth a reader's time. */
#pragma once

#include "tune/audit/audit.h"

typedef struct {
    const JudgedKernel *judged;
    const char *short_name;
} Entry;

typedef struct {
    Entry *entries;
    size_t count;
    size_t left_out; /* further kernels of the kind, with too little at stake */
} Entries;

/* All of it is temporary (see temp.h). */
typedef struct {
    Entries blamed;    /* by the time that might be saved */
    Entries suspected; /* of unknown verdict, by the most that might be saved */
    Entries costliest; /* of any verdict, by time */
} Listing;

/* The most of each kind. */
typedef struct {
    size_t blamed;
    size_t suspected;
    size_t costliest;
} ListingLimits;

Listing listing_make(const Audit *audit, ListingLimits limits);

/* Sets the short names of all these entries, so that different kernels keep different names. */
void entries_name(const Audit *audit, const Entries *lists, size_t list_count);
