#include "backends/pci_link.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/files.h"

/* The files read "32.0 GT/s PCIe" and "16", or "Unknown" and "0". */
static double read_number(const char *folder, const char *name)
{
    FILE *file = fopen(path_join(folder, name), "r");
    if (!file)
        return NAN;

    char line[64];
    double number = fgets(line, sizeof line, file) ? strtod(line, NULL) : 0;
    fclose(file);
    return number > 0 ? number : (double)NAN;
}

PciLink pci_link_read(const char *device_folder)
{
    PciLink slowest = {NAN, NAN};
    char *folder = realpath(device_folder, NULL);

    /* Each bridge's folder holds those of the devices behind it. */
    while (folder && *folder) {
        PciLink link = {read_number(folder, "current_link_speed"),
                        read_number(folder, "current_link_width")};
        if (isnan(link.gigatransfers * link.lanes))
            break;
        if (!(link.gigatransfers * link.lanes >= slowest.gigatransfers * slowest.lanes))
            slowest = link;
        *strrchr(folder, '/') = '\0';
    }

    free(folder);
    return slowest;
}
