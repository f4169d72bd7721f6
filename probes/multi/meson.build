sources += files('analyse.c', 'measure.c', 'member.c', 'present.c', 'probe.c', 'team.c')
kernels += {'name': 'multi', 'file': files('kernel.cl')}
