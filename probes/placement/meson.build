sources += files(
  'analyse.c',
  'analyse_clusters.c',
  'analyse_order.c',
  'clusters.c',
  'measure.c',
  'present.c',
  'present_map.c',
  'present_timeline.c',
  'probe.c',
  'recorder.c',
  'unit_sets.c',
)
kernels += {'name': 'placement', 'file': files('kernel.cl')}
assets += files(
  'placement-clusters.gp',
  'placement-map.gp',
  'placement-order.gp',
  'placement-timeline.gp',
)
