#include "probes/saturation/waves_text.h"

#include <inttypes.h>

#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"
#include "report/fact.h"

static const char *describe_waves(Waves waves, const char *sense)
{
    if (!waves.size)
        return temp_format("%s: unknown", sense);
    return temp_format("%s (%" PRIu64 "): %" PRIu64 " wave%s, %s%s full", sense, waves.size,
                       waves.count, plural(waves.count), waves.count == 1 ? "" : "the last ",
                       percent_words(waves_last_fill(waves)));
}

void fact_print_waves(FILE *out, Waves unit_waves, Waves resident_waves)
{
    fact_print(out, "  waves",
               describe_waves(unit_waves, TERMS("of one work-group per compute unit")));
    fact_print(out, "", describe_waves(resident_waves, TERMS("of all resident work-groups")));
}
