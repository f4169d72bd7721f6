subdir('advise')
subdir('audit')
