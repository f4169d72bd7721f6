unit_tests += files('test_conformance.c')
cli_tests += files(
  'test_bad_answers.py',
  'test_bad_cuda.py',
  'test_bad_listing.py',
  'test_bad_probing.py',
  'test_habits.py',
  'test_mig.py',
  'test_parts.py',
)
