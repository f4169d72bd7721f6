unit_tests += files('test_saturation.c', 'test_saturation_chips.c', 'test_step_fit.c', 'test_waves.c')
cli_tests += files('test_saturation_live.py')
