cli_tests += files('test_advise.py', 'test_workloads.py')
