sources += files('analyse.c', 'measure.c', 'present.c', 'probe.c')
kernels += {'name': 'dispatch', 'file': files('kernel.cl')}
assets += files('dispatch-rate.gp', 'dispatch-work.gp')
