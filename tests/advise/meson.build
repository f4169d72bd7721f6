cli_tests += files('test_advise.py')
