sources += files('analyse.c', 'job.c', 'measure.c', 'present.c', 'probe.c')
kernels += {'name': 'multi', 'file': files('kernel.cl')}
