#include "tests/support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/inputs.h"
#include "core/temp.h"
#include "core/text.h"
#include "report/assets.h"
#include "report/plots/figure.h"
#include "report/plots/style.h"
#include "report/plots/svg_compact.h"

static void assert_takes(char *text, const char *expected)
{
    assert_string_equal(text, expected);
    free(text);
}

TEST(numbers_in_titles_are_grouped_and_rounded)
{
    assert_string_equal(phrase_number(132), "132");
    assert_string_equal(phrase_number(1000003), "1,000,003");
    assert_string_equal(phrase_number(-66135.4), "-66,135");
    assert_string_equal(phrase_number(31.1812), "31.2");
    assert_string_equal(phrase_number(0.07947), "0.0795");
    assert_string_equal(phrase_number(1e300), "1e+300");
    assert_string_equal(phrase_number((double)NAN), "?");
}

TEST(times_take_the_unit_that_suits_them)
{
    assert_string_equal(phrase_time(67.0836), "67.1 µs");
    assert_string_equal(phrase_time(22651.5), "22.7 ms");
    assert_string_equal(phrase_time(2e6), "2 s");
}

TEST(cuda_words_replace_whole_words_only)
{
    const char *text = "Work-groups of work-items on a compute unit; queued in queues; my_queue";
    vocabulary_use(VOCABULARY_CUDA);
    assert_string_equal(terms_of(text), "Blocks of threads on an SM; queued in streams; my_queue");
    assert_string_equal(temp_format(TERMS("%squeue %s"), "A ", "queue"), "A stream queue");
    vocabulary_use(VOCABULARY_OPENCL);
    assert_string_equal(terms_of(text), text);
}

TEST(every_figure_has_its_script_and_its_texts)
{
    for (ProbeList probe = known_probes(); *probe; probe++) {
        for (const Figure *figure = (*probe)->figures; figure->name; figure++) {
            char *file = text_format("%s.gp", figure->script ? figure->script : figure->name);
            assert_non_null(asset_text(file));
            assert_contains(asset_text(file), "plot ");
            free(file);

            assert_memory_equal(figure->name, (*probe)->name, strlen((*probe)->name));
            assert_true(figure->subject && figure->reading && figure->fill);
        }
    }
}

TEST(compaction_drops_what_draws_nothing)
{
    assert_takes(svg_compact("<g id=\"a\"><g fill=\"none\" color=\"black\">\n</g>\n"
                             "<title>gnuplot_plot_1</title>\n"
                             "<use xlink:href='#gpPt4' transform='scale(0.00)'/></g>"),
                 "\n");
}

TEST(compaction_drops_only_attributes_that_are_inherited_anyway)
{
    assert_takes(svg_compact("<g stroke-width='1.00' stroke='rgb(  0, 114, 178)'><a/></g>"
                             "<g stroke-width='2.00'><b stroke-width='1.00'/></g>"
                             "<defs><c fill='none'/></defs><d fill='none'/>"),
                 "<g stroke=\"#0072b2\"><a/></g>\n"
                 "<g stroke-width=\"2\"><b stroke-width=\"1\"/></g>\n"
                 "<defs><c fill=\"none\"/></defs><d/>\n");
}

TEST(compaction_leaves_text_alone)
{
    assert_takes(svg_compact("<text x = '1.00' y='2.005'>rgb(1,2,3)  '1.00' ></text>"),
                 "<text x=\"1\" y=\"2.005\">rgb(1,2,3)  '1.00' ></text>\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_in_titles_are_grouped_and_rounded),
        cmocka_unit_test(times_take_the_unit_that_suits_them),
        cmocka_unit_test(cuda_words_replace_whole_words_only),
        cmocka_unit_test(every_figure_has_its_script_and_its_texts),
        cmocka_unit_test(compaction_drops_what_draws_nothing),
        cmocka_unit_test(compaction_drops_only_attributes_that_are_inherited_anyway),
        cmocka_unit_test(compaction_leaves_text_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
