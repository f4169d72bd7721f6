sources += files(
  'fact.c',
  'finding_text.c',
  'markdown.c',
  'markup.c',
  'page.c',
  'show.c',
  'table.c',
  'terminal.c',
)

subdir('compare')
subdir('document')
subdir('fleet')
subdir('plots')
