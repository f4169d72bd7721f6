sources += files(
  'comparison.c',
  'criteria.c',
  'identity.c',
  'judge.c',
  'names.c',
  'print_csv.c',
  'print_json.c',
  'print_page.c',
  'print_verdict.c',
  'setup.c',
  'splits.c',
  'wording.c',
)
