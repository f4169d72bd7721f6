sources += files(
  'analyse.c',
  'id_check.c',
  'ids.c',
  'ids_result.c',
  'measure.c',
  'present.c',
  'probe.c',
  'rule.c',
  'rule_fit.c',
  'rule_search.c',
  'rule_words.c',
  'series.c',
  'shape_rules.c',
  'sizes.c',
  'slowdown.c',
  'tiling.c',
)
kernels += {'name': 'split', 'file': files('kernel.cl')}
assets += files('split-example.gp', 'split-map.gp', 'split-price.gp', 'split-sizes.gp')
