sources += files(
  'cards.c',
  'departures.c',
  'fleet.c',
  'print_csv.c',
  'print_json.c',
  'print_page.c',
  'requirement.c',
  'roster.c',
  'shift.c',
  'usual.c',
)
