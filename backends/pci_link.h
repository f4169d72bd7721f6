/* The PCI Express link between a device and the host, as Linux reports it. */
#pragma once

typedef struct {
    double gigatransfers; /* a second, on each lane */
    double lanes;
} PciLink;

/* The slowest link on the way from the device's folder in sysfs to the host: a card may have a
 * switch of its own, or sit behind one. Both numbers are NaN if the system does not tell. An idle
 * card slows its link down, so ask while it is in use. */
PciLink pci_link_read(const char *device_folder);
