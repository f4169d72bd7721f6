sources += files(
  'advice.c',
  'basis.c',
  'model.c',
  'plan.c',
  'print_json.c',
  'print_text.c',
  'profile.c',
  'streaming.c',
  'summary.c',
  'wording.c',
)
