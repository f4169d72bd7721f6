unit_tests += files('test_chain.c')
cli_tests += files('test_chain_run.py')
