sources += files('fact.c', 'finding_text.c', 'markup.c', 'page.c', 'show.c', 'table.c')

subdir('compare')
subdir('document')
subdir('fleet')
subdir('plots')
subdir('writers')
