unit_tests += files('test_multi.c')
