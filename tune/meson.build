subdir('advise')
subdir('audit')
subdir('record')
subdir('sweep')
