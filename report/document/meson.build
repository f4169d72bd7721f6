sources += files('figures.c', 'one_device.c', 'report.c', 'several_devices.c')
