sources += files('csv.c', 'html.c', 'markdown.c', 'terminal.c')
assets += files('page.css')
