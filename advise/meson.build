sources += files('advice.c', 'basis.c', 'print_json.c', 'print_text.c', 'profile.c')
