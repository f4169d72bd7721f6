unit_tests += files('test_chips.c', 'test_placement.c')
cli_tests += files('test_placement_run.py')
