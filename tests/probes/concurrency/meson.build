unit_tests += files('test_concurrency.c')
cli_tests += files('test_concurrency_run.py')
