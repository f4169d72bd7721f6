unit_tests += files('test_census.c', 'test_residency.c')
