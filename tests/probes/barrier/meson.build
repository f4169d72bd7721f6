unit_tests += files('test_barrier.c')
