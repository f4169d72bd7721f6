cli_tests += files('test_advise.py', 'test_groups.py', 'test_rows.py', 'test_workloads.py')
