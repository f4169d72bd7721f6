/* The cards that the stand-ins for CUDA and NVML share. They read:
 *
 *   FAULT_CARDS   how many whole cards there are (1), if FAULT_MIG is not set
 *   FAULT_MIG     a character for each card: its number of MIG instances, or `-` for a whole card
 */
#pragma once

enum {
    NODE_MAX_DEVICES = 64,
    NODE_WHOLE_CARD = -1
};

typedef struct {
    int card;
    int instance; /* from 1; 0 for the card itself */
} NodeDevice;

int node_card_count(void);

/* NODE_WHOLE_CARD if the card is not in MIG mode. */
int node_instance_count(int card);

/* Every byte of the device's UUID has this value: 0x21 for the second instance of card 0. */
int node_uuid_byte(NodeDevice device);

/* Writes "GPU-..." or "MIG-...". */
void node_uuid_text(NodeDevice device, char *text, unsigned bytes);

/* What CUDA shows a process before driver 570: of the devices that CUDA_VISIBLE_DEVICES allows,
 * the first instance alone, or else all the whole cards. Returns their number. */
int node_visible_devices(NodeDevice visible[NODE_MAX_DEVICES]);
