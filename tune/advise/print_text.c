#include "tune/advise/print.h"

#include <inttypes.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"
#include "report/finding_text.h"
#include "report/table.h"
#include "tune/advise/basis.h"
#include "tune/advise/wording.h"

static void print_paragraph(FILE *out, const char *text)
{
    fputc('\n', out);
    text_wrap(out, text, 0, TERMINAL_WIDTH);
}

/* The launches stand side by side. A row that is unknown for all of them is left out. */
static void print_launches(FILE *out, const Profile *profile, const Question *question,
                           const Advice *advice)
{
    const LaunchPlan *const plans[] = {&advice->given, &advice->driver,
                                       advice->keep ? NULL : &advice->suggested};
    const char *const headings[] = {
        "your launch", profile->only_suggested ? "CUDA suggests" : "driver picks", "use instead"};

    Table table = {0};
    table_add_column(&table, "%s", "");
    const PlanFact *columns[COUNT_OF(plans)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        if (plans[i] && plans[i]->local.dims) {
            table_add_column(&table, "%s", headings[i]);
            columns[count++] = plan_facts(question, plans[i]);
        }
    }
    if (count == 0)
        return;

    for (size_t row = 0; columns[0][row].label; row++) {
        bool known = false;
        for (size_t i = 0; i < count; i++)
            known = known || columns[i][row].text;
        if (!known)
            continue;

        table_add_text(&table, columns[0][row].label);
        for (size_t i = 0; i < count; i++)
            table_add_text(&table, columns[i][row].text ? columns[i][row].text : "-");
    }
    fputc('\n', out);
    table_print(out, &table, FORMAT_TABLE);
}

static void print_launch_code(FILE *out, const Profile *profile, const LaunchPlan *plan)
{
    bool cuda = profile->cuda;
    Shape outer = cuda ? shape_grid(plan->global, plan->local) : plan->global;

    char *sizes = NULL;
    shape_append_list(&sizes, cuda ? "dim3 grid(" : "size_t global[] = {", outer, cuda ? ")" : "}");
    shape_append_list(&sizes, cuda ? ", block(" : ", local[] = {", plan->local, cuda ? ")" : "}");
    fprintf(out, "\n    %s;\n", temp_keep(sizes));

    if (cuda)
        fputs("    kernel<<<grid, block>>>(...);\n", out);
    else
        fprintf(out,
                "    clEnqueueNDRangeKernel(queue, kernel, %" PRIu32
                ", NULL, global, local, 0, NULL, NULL);\n",
                outer.dims);
}

static void print_guard(FILE *out, const char *test)
{
    if (!test)
        return;

    print_paragraph(
        out, "The padding must do nothing, so start the kernel with these lines. A kernel with "
             "a barrier must not return early: guard its accesses with `if (!padding)`.");
    fprintf(out, "\n    const bool padding = %s;\n    if (padding) return;\n", test);
}

void print_device_heading(FILE *out, const Profile *profile)
{
    const DeviceRecord *device = &profile->result->device;
    const char *part = device_part_text(device);
    text_wrap(out,
              temp_format("%s (%s)%s%s", device->name, *device->id ? device->id : device->backend,
                          part ? ", on " : "", part ? part : ""),
              0, TERMINAL_WIDTH);
}

void advice_print_text(FILE *out, const Profile *profile, const Question *question,
                       ShapeList globals)
{
    print_device_heading(out, profile);

    Basis basis = {0};
    for (size_t i = 0; i < globals.count; i++) {
        TempMark mark = temp_mark();
        Advice advice = advice_for(profile, question, globals.shapes[i]);
        print_paragraph(out, advice_verdict(profile, question, &advice));
        print_launches(out, profile, question, &advice);
        if (advice.suggested.local.dims) {
            print_launch_code(out, profile, &advice.suggested);
            print_guard(out, advice_padding_test(profile, &advice));
        }

        basis_add_size(&basis, profile, question, &advice);
        if (globals.count > 1) {
            fputc('\n', out);
            basis_print(out, &basis);
        }
        temp_release(mark);
    }

    fputs(globals.count > 1 ? "\nFor every size\n" : "\nWhat this rests on\n", out);
    basis_add_device(&basis, profile, question);
    basis_print(out, &basis);

    print_paragraph(out, ADVICE_SCOPE);
}
