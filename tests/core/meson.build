unit_tests += files(
  'test_anonymize.c',
  'test_demangle.c',
  'test_files.c',
  'test_integers.c',
  'test_json.c',
  'test_migration.c',
  'test_result.c',
  'test_result_findings.c',
  'test_shape.c',
  'test_stats.c',
  'test_temp.c',
  'test_text.c',
)
