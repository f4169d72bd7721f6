#include <stdlib.h>

#include "cli/inputs.h"
#include "cli/manual/manual.h"
#include "core/text.h"
#include "report/compare/criteria.h"
#include "report/page.h"

static void set_probe(cJSON *json, const Probe *probe)
{
    json_set_text(json, "name", probe->name);
    json_set_text(json, "question", probe->question);

    cJSON *findings = json_set(json, "findings", cJSON_CreateArray());
    for (const FindingSpec *spec = probe->findings; spec->name; spec++) {
        cJSON *finding = json_append_object(findings);
        json_set_text(finding, "name", spec->name);
        json_set_text(finding, "kind", KIND_NAMES[spec->kind]);
        json_set_text(finding, "unit", spec->unit);
        json_set_text(finding, "better", BETTER_NAMES[spec->better]);
        json_set_text(finding, "label", spec->label);
        json_set_text(finding, "meaning", spec->meaning);
        json_set_number(finding, "threshold", default_threshold(spec, spec->kind));
        json_set(finding, "host_paced", cJSON_CreateBool(spec->host_paced));
        json_set(finding, "only_noted", cJSON_CreateBool(spec->only_noted));
    }

    cJSON *all_series = json_set(json, "series", cJSON_CreateArray());
    for (const SeriesSpec *spec = probe->series; spec->name; spec++) {
        cJSON *series = json_append_object(all_series);
        json_set_text(series, "name", spec->name);
        json_set_text(series, "columns", spec->columns);
        json_set_text(series, "meaning", spec->meaning);
    }
}

/* What each probe declares, for update_docs.py. */
static void probes_print_json(FILE *out)
{
    cJSON *probes = cJSON_CreateArray();
    for (ProbeList probe = known_probes(); *probe; probe++)
        set_probe(json_append_object(probes), *probe);

    page_json(out, probes);
}

int main(int argc, char **argv)
{
    const char *what = argc == 2 ? argv[1] : NULL;

    if (text_equal(what, "markdown")) {
        reference_print(stdout, &MARKDOWN);
    } else if (text_equal(what, "man")) {
        reference_print(stdout, &ROFF);
    } else if (text_equal(what, "bash")) {
        completion_print_bash(stdout);
    } else if (text_equal(what, "zsh")) {
        completion_print_zsh(stdout);
    } else if (text_equal(what, "probes")) {
        probes_print_json(stdout);
    } else {
        fputs("Usage: print-manual markdown|man|bash|zsh|probes\n", stderr);
        return EXIT_FAILURE;
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
