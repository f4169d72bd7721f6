unit_tests += files('test_group.c')
cli_tests += files('test_group_run.py')
