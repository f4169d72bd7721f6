sources += files('analyse.c', 'job.c', 'job_set.c', 'measure.c', 'present.c', 'probe.c')
kernels += {'name': 'multi', 'file': files('kernel.cl')}
