sources += files(
  'comparison.c',
  'criteria.c',
  'identity.c',
  'judge.c',
  'print_page.c',
  'print_records.c',
  'print_verdict.c',
  'reading.c',
  'setup.c',
  'splits.c',
  'witnesses.c',
  'wording.c',
)
