unit_tests += files('test_chain.c')
