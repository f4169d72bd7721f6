sources += files('csv.c', 'html.c', 'markdown.c', 'page.c', 'terminal.c')
assets += files('page.css')
