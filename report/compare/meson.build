sources += files(
  'comparison.c',
  'criteria.c',
  'identity.c',
  'judge.c',
  'names.c',
  'print_page.c',
  'print_records.c',
  'print_verdict.c',
  'reading.c',
  'setup.c',
  'splits.c',
  'wording.c',
)
