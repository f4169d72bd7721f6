/* The names that `wgprobe record`, the library inside the program and the reader agree on.
 * docs/record.md describes the files. */
#pragma once

#define RECORDING_FORMAT "wgprobe-recording"

enum {
    RECORDING_VERSION = 1,

    MAX_RECORDED_DEVICES = 256,    /* in one process */
    MAX_RECORDED_SHAPES = 200000,  /* kernels and shapes, in one process */
    MAX_KEPT_ARGUMENTS = 1024,     /* of one launch */
    MAX_LOG_LINE_BYTES = 1 << 20,  /* with its newline */
    MAX_LOG_BYTES = 1 << 30,       /* of one process */
    MAX_KEPT_CODE_BYTES = 1 << 28, /* of a source or a binary */
    MAX_IMAGE_SIDE = 1 << 20,
    STOPPED_FILE_BYTES = 256
};

/* In the recording's folder. */
#define HEADER_FILE "recording.json"
#define RESULTS_FOLDER_NAME "results"
#define PROCESS_PREFIX "process-"

/* Spaces, over which a process writes why it stopped recording. That needs no room on the disk. */
#define STOPPED_FILE "stopped"

/* An int64_t, only while the program runs: the bytes that its processes may still keep. */
#define ROOM_FILE "room"

/* In a process's folder. The formats take the number of a shape, and then that of a memory. */
#define LOG_FILE "log"
#define SOURCE_FILE "%zu.source"
#define BINARY_FILE "%zu.bin"
#define BEFORE_FILE "%zu.%zu.before"
#define AFTER_FILE "%zu.%zu.after"

/* The library's settings, in the program's environment. */
#define FOLDER_VARIABLE "WGPROBE_RECORD_FOLDER"   /* an absolute path */
#define LIMIT_VARIABLE "WGPROBE_RECORD_LIMIT"     /* in bytes; 0 to keep no launch */
#define KERNELS_VARIABLE "WGPROBE_RECORD_KERNELS" /* ",a,b," to keep only these; empty for all */
