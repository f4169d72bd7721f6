/* Sweeps the kernels of a recording on this machine, and sums up what each would gain. */
#pragma once

#include "harness/workers/catalog.h"
#include "harness/workers/run_header.h"
#include "tune/record/recording.h"

/* What the drivers' settings were before wgprobe made its own. Take it before any device is listed.
 */
typedef struct {
    const char *pocl_specialization; /* temporary; NULL if it was not set */
} ProgramSettings;

ProgramSettings replay_note_settings(void);

/* Has workers compile kernels as they were compiled for the program. */
void replay_apply_settings(ProgramSettings settings);

/* The usable device of that model, on that platform. */
CatalogEntry *replay_find_device(Catalog *catalog, const RecordedModel *model, Error *error);

/* After this long, a launch of the kernel counts as hung. */
double replay_timeout_s(const RecordedKernel *kernel);

/* Its texts are temporary (see temp.h). */
typedef struct {
    const char *reason; /* why there is no gain to tell, as a clause; NULL if there is */

    /* The launch to use, which is the recorded one unless another is surely faster. */
    bool is_changed;
    Shape global;
    Shape local;        /* with no dimensions for the driver's choice */
    const char *launch; /* the code for a changed one */

    double gain;        /* 1 if it is not changed */
    double recorded_us; /* what each of the two takes here, on the kept input and with its launch */
    double best_us;
    bool is_cold;     /* the cache was emptied before each launch */
    bool is_atypical; /* the recorded launch took a far different time in the program */
    size_t right_launches;
    const char *warning; /* of a disturbed device; may be NULL */
} Replayed;

/* The catalog's workers must serve with sweep_serve(). Nothing is left on disk. `launch_us` is what
 * any launch costs a program, whatever its shape; NaN if that is not known. */
Replayed replay_kernel(Catalog *catalog, CatalogEntry *entry, const RunHeader *header,
                       const RecordedKernel *kernel, double launch_us);
