sources += files(
  'figures.c',
  'one_device.c',
  'ratios.c',
  'ratios_plot.c',
  'report.c',
  'several_devices.c',
)
assets += files('key-ratios.gp')
