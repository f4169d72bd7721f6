unit_tests += files('test_conditions.c', 'test_cpu_quota.c', 'test_retry.c', 'test_worker.c')
cli_tests += files('test_interruptions.py')
