unit_tests += files('test_dispatch.c')
cli_tests += files('test_dispatch_run.py')
