unit_tests += files('test_expected_gpus.c')
cli_tests += files(
  'test_check_includes.py',
  'test_check_keys.py',
  'test_check_vendors.py',
  'test_count_tests.py',
  'test_inputs_kept.py',
  'test_manual.py',
  'test_released.py',
  'test_replay.py',
  'test_result_files.py',
  'test_run_script.py',
  'test_show_analyse.py',
  'test_usage.py',
)
