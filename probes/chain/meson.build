sources += files('analyse.c', 'measure.c', 'present.c', 'probe.c', 'steps.c')
kernels += {'name': 'chain_from_device', 'file': files('from_device.cl'), 'launches_kernels': true}
kernels += {'name': 'chain', 'file': files('kernel.cl')}
