subdir('advise')
