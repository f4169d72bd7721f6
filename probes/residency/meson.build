sources += files('analyse.c', 'census.c', 'counter.c', 'measure.c', 'present.c', 'probe.c')
kernels += {'name': 'residency', 'file': files('kernel.cl')}
assets += files('residency-group-size.gp')
