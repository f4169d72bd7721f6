cli_tests += files('test_readers.py', 'test_verdicts.py', 'test_audit_output.py')
