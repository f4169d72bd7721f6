unit_tests += files('test_placement.c')
