unit_tests += files('test_concurrency.c')
