sources += files(
  'analyse.c',
  'count.c',
  'counters.c',
  'group_size.c',
  'idle_units.c',
  'measure.c',
  'present.c',
  'present_rates.c',
  'probe.c',
  'rates.c',
  'step_fit.c',
  'trace.c',
  'types.c',
  'units.c',
  'waves.c',
  'waves_text.c',
)
kernels += {'name': 'saturation', 'file': files('kernel.cl')}
kernels += {'name': 'saturation_types', 'file': files('types.cl')}
assets += files(
  'saturation-efficiency.gp',
  'saturation-kernels.gp',
  'saturation-peak.gp',
  'saturation-staircase.gp',
  'saturation-throughput.gp',
)
