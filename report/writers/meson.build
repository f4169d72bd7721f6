sources += files('html.c', 'markdown.c', 'page.c', 'terminal.c')
assets += files('page.css')
