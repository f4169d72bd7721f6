#include <stdlib.h>

#include "cli/manual/manual.h"
#include "core/text.h"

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
