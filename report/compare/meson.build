sources += files(
  'comparison.c',
  'criteria.c',
  'judge.c',
  'print_csv.c',
  'print_json.c',
  'print_page.c',
  'setup.c',
  'splits.c',
  'wording.c',
)
