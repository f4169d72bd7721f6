unit_tests += files('test_barrier.c')
cli_tests += files('test_barrier_run.py')
