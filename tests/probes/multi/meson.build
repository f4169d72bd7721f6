unit_tests += files('test_multi.c')
cli_tests += files('test_multi_run.py')
