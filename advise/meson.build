sources += files('advice.c', 'grounds.c', 'print_json.c', 'print_text.c', 'profile.c')
