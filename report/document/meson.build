sources += files('figures.c', 'one_device.c', 'report.c', 'sentences.c', 'several_devices.c')
