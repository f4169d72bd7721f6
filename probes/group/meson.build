sources += files('analyse.c', 'measure.c', 'present.c', 'probe.c')
kernels += {'name': 'group', 'file': files('kernel.cl')}
