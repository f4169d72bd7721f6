#include "tune/advise/print.h"

#include <inttypes.h>

#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"
#include "report/finding_text.h"
#include "report/table.h"
#include "tune/advise/basis.h"
#include "tune/advise/wording.h"

enum {
    MAX_COLUMNS = 3
};

typedef struct {
    FILE *out;
    const Profile *profile;
    const Question *question;
} Printer;

/* The launches that stand side by side. */
typedef struct {
    Table table;
    const LaunchPlan *plans[MAX_COLUMNS];
    size_t count;
} Columns;

static void print_paragraph(FILE *out, const char *text)
{
    fputc('\n', out);
    text_wrap(out, text, 0, TERMINAL_WIDTH);
}

static void add_column(Columns *columns, const char *heading, const LaunchPlan *plan)
{
    if (!plan->local.dims)
        return;
    table_add_column(&columns->table, "%s", heading);
    columns->plans[columns->count++] = plan;
}

/* A row that is unknown for every launch is left out. */
static void add_row(Columns *columns, const char *label, PlanFact fact, size_t workload)
{
    const char *cells[MAX_COLUMNS] = {0};
    bool known = false;
    for (size_t i = 0; i < columns->count; i++) {
        cells[i] = plan_fact_text(columns->plans[i], fact, workload);
        known = known || cells[i];
    }
    if (!known)
        return;

    table_add_text(&columns->table, label);
    for (size_t i = 0; i < columns->count; i++)
        table_add_text(&columns->table, cells[i] ? cells[i] : "-");
}

static void print_launches(const Printer *printer, const Advice *advice)
{
    Columns columns = {0};
    table_add_column(&columns.table, "%s", "");
    add_column(&columns, "your launch", &advice->given);
    add_column(&columns, printer->profile->only_suggested ? "CUDA suggests" : "driver picks",
               &advice->driver);
    if (!advice->keep)
        add_column(&columns, "use instead", &advice->suggested);

    add_row(&columns, TERMS("Local size"), FACT_LOCAL, 0);
    if (printer->question->workload_count > 1) {
        add_row(&columns, "Time if compute-bound", FACT_TIME, WORKLOAD_MAIN);
        add_row(&columns, "Time if streaming", FACT_TIME, WORKLOAD_STREAMING);
        add_row(&columns, "Streaming limited by", FACT_LIMIT, WORKLOAD_STREAMING);
    } else {
        add_row(&columns, "Time", FACT_TIME, WORKLOAD_MAIN);
        add_row(&columns, "Time limited by", FACT_LIMIT, WORKLOAD_MAIN);
        add_row(&columns, "Memory rate, of the peak", FACT_MEMORY, WORKLOAD_MAIN);
        add_row(&columns, "FMA rate, of the peak", FACT_ARITHMETIC, WORKLOAD_MAIN);
    }
    add_row(&columns, TERMS("Idle compute units"), FACT_IDLE_UNITS, 0);
    add_row(&columns, "Occupancy", FACT_OCCUPANCY, 0);
    add_row(&columns, "Occupancy of a full wave", FACT_FULL_OCCUPANCY, 0);
    add_row(&columns, "Occupancy limited by", FACT_RESOURCE, 0);
    add_row(&columns, TERMS("Work-groups"), FACT_GROUPS, 0);
    add_row(&columns, TERMS("Resident work-groups"), FACT_RESIDENT, 0);
    add_row(&columns, "Waves", FACT_RESIDENT_WAVES, 0);
    add_row(&columns, TERMS("Work-groups per compute unit"), FACT_UNIT_WAVES, 0);

    if (columns.count > 0) {
        fputc('\n', printer->out);
        table_print(printer->out, &columns.table, FORMAT_TABLE);
    }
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

static void print_guard(const Printer *printer, const Advice *advice)
{
    const char *test = advice_padding_test(printer->profile, advice);
    if (!test)
        return;

    print_paragraph(
        printer->out,
        "The padding must do nothing, so start the kernel with these lines. A kernel with "
        "a barrier must not return early: guard its accesses with `if (!padding)`.");
    fprintf(printer->out, "\n    const bool padding = %s;\n    if (padding) return;\n", test);
}

static void print_size(const Printer *printer, const Advice *advice)
{
    print_paragraph(printer->out, advice_verdict(printer->profile, printer->question, advice));
    print_launches(printer, advice);
    if (advice->suggested.local.dims) {
        print_launch_code(printer->out, printer->profile, &advice->suggested);
        print_guard(printer, advice);
    }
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
    const Printer printer = {out, profile, question};
    print_device_heading(out, profile);

    Basis basis = {0};
    for (size_t i = 0; i < globals.count; i++) {
        TempMark mark = temp_mark();
        Advice advice = advice_for(profile, question, globals.shapes[i]);
        print_size(&printer, &advice);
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
