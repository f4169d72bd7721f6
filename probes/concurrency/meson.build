sources += files(
  'analyse.c',
  'batch.c',
  'measure.c',
  'objects.c',
  'overtake.c',
  'pair.c',
  'pair_analyse.c',
  'present.c',
  'priority_analyse.c',
  'probe.c',
)
kernels += {'name': 'concurrency', 'file': files('kernel.cl')}
kernels += {'name': 'concurrency_pair', 'file': files('pair.cl')}
assets += files('concurrency-timeline.gp')
