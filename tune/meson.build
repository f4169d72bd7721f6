subdir('advise')
subdir('audit')
subdir('sweep')
