sources += files(
  'analyse.c',
  'canvas.c',
  'chip.c',
  'map.c',
  'map_units.c',
  'measure.c',
  'present.c',
  'probe.c',
)
kernels += {'name': 'topology', 'file': files('kernel.cl')}
assets += files('topology-latency.gp', 'topology-map.gp')
