unit_tests += files(
  'test_occupancy.c',
  'test_occupancy_chips.c',
  'test_resident_count.c',
  'test_residency.c',
)
cli_tests += files('test_residency_run.py')
