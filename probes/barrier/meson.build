sources += files('analyse.c', 'cost.c', 'measure.c', 'present.c', 'probe.c', 'ring.c')
kernels += {'name': 'barrier', 'file': files('kernel.cl')}
assets += files('barrier-cost.gp')
