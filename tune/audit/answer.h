/* The first lines of an audit. */
#pragma once

#include "tune/audit/listing.h"

/* Paragraphs, as temporary strings; the list ends in NULL. Gaps come first where they dominate. */
const char *const *audit_answer(const Audit *audit, const Listing *listing);
