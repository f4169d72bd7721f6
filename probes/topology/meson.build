sources += files('analyse.c', 'chip.c', 'measure.c', 'probe.c')
kernels += {'name': 'topology', 'file': files('kernel.cl')}
