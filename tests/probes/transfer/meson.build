unit_tests += files('test_transfer.c')
cli_tests += files('test_transfer_run.py')
