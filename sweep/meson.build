sources += files(
  'analyse.c',
  'argument.c',
  'element.c',
  'expression.c',
  'job.c',
  'nvcc.c',
  'present.c',
  'probe.c',
  'ptx.c',
  'rounds.c',
  'run.c',
  'series.c',
  'serve.c',
  'shapes.c',
  'size.c',
  'source.c',
  'text.c',
  'user_kernel.c',
)
kernels += {'name': 'sweep', 'file': files('kernel.cl')}
assets += files('sweep-map.gp', 'sweep-shapes.gp', 'sweep-sizes.gp')
