sources += files(
  'batch.c',
  'fact.c',
  'finding_text.c',
  'markup.c',
  'phrase.c',
  'record.c',
  'show.c',
  'table.c',
)

subdir('compare')
subdir('document')
subdir('export')
subdir('fleet')
subdir('plots')
subdir('summary')
subdir('writers')
