sources += files(
  'analyse.c',
  'analyse_latency.c',
  'chase.c',
  'measure.c',
  'probe.c',
  'rates.c',
  'streams.c',
)
kernels += {'name': 'memory', 'file': files('kernel.cl')}
