unit_tests += files('test_rule_fit.c', 'test_split.c', 'test_vendor_rules.c')
cli_tests += files('test_ids.py', 'test_split_run.py')
