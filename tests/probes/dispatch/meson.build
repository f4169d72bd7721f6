unit_tests += files('test_dispatch.c')
