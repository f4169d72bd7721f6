unit_tests += files('test_conformance.c')
if nvcc.found()
  unit_tests += files('test_cuda_flush.c')
endif
cli_tests += files(
  'test_bad_answers.py',
  'test_bad_cuda.py',
  'test_bad_listing.py',
  'test_bad_probing.py',
  'test_habits.py',
  'test_mig.py',
  'test_parts.py',
)

# These drivers take long to compile the kernels, and the sanitizers do not reach into them.
if get_option('b_sanitize') == 'none'
  cli_tests += files('test_current_drivers.py')
endif
