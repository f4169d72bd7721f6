unit_tests += files('test_memory.c')
cli_tests += files('test_memory_run.py')
