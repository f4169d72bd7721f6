sources += files(
  'analyse.c',
  'analyse_latency.c',
  'chase.c',
  'measure.c',
  'pass.c',
  'present.c',
  'probe.c',
  'rates.c',
  'rows.c',
  'saturation.c',
  'streams.c',
)
kernels += {'name': 'memory', 'file': files('kernel.cl')}
assets += files('memory-groups.gp', 'memory-latency.gp', 'memory-roofline.gp')
