sources += files('analyse.c', 'measure.c', 'present.c', 'probe.c')
