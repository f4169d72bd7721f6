sources += files(
  'axes.c',
  'caption.c',
  'charts.c',
  'gnuplot.c',
  'labels.c',
  'layer.c',
  'plot.c',
  'render.c',
  'script.c',
  'script_page.c',
  'style.c',
  'svg.c',
  'svg_compact.c',
)
assets += files('scripts/chart-bars.gp', 'scripts/chart-curves.gp', 'scripts/common.gp')
