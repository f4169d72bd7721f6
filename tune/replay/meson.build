sources += files('job.c', 'replay.c', 'strides.c')
