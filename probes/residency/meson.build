sources += files(
  'allocation.c',
  'analyse.c',
  'counter.c',
  'deciding_point.c',
  'measure.c',
  'occupancy.c',
  'present.c',
  'probe.c',
  'resident_count.c',
)
kernels += {'name': 'residency', 'file': files('kernel.cl')}
assets += files('residency-group-size.gp', 'residency-registers.gp')
