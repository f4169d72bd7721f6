probe_names = [
  'split',
  'saturation',
  'dispatch',
  'residency',
  'placement',
  'memory',
  'group',
  'transfer',
  'topology',
  'concurrency',
  'chain',
  'barrier',
  'multi',
]

sources += files('probes.c')
foreach name : probe_names
  subdir(name)
endforeach
