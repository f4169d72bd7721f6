unit_tests += files('test_sweep_arguments.c', 'test_sweep_cuda.c', 'test_sweep_pointers.c', 'test_sweep_search.c')
cli_tests += files(
  'test_sweep.py',
  'test_sweep_cases.py',
  'test_sweep_checks.py',
  'test_sweep_evidence.py',
  'test_sweep_nvidia.py',
  'test_sweep_property.py',
  'test_sweep_result.py',
  'test_sweep_rows.py',
)
