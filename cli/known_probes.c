#include "cli/known_probes.h"

#include "probes/probes.h"
#include "probes/split/ids.h"
#include "tune/sweep/sweep.h"

ProbeList known_probes(void)
{
    static const Probe **known;
    if (!known) {
        size_t count = 0;
        for (ProbeList probe = PROBES; *probe; probe++)
            APPEND(known, count) = *probe;
        APPEND(known, count) = &sweep_probe;
        APPEND(known, count) = &ids_probe;
        APPEND(known, count) = NULL;
    }
    return known;
}
