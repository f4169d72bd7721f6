sources += files(
  'builtins.c',
  'conditions.c',
  'cpu_load.c',
  'cpu_quota.c',
  'lab.c',
  'loop.c',
  'probe_run.c',
  'sampler.c',
  'search.c',
  'stopwatch.c',
  'variants.c',
  'work.c',
)
kernels += {'name': 'builtins', 'file': files('builtins.cl')}
kernels += {'name': 'work', 'file': files('work.cl')}
