print_manual = executable(
  'print-manual',
  ['completion.c', 'main.c', 'markdown.c', 'reference.c', 'roff.c'],
  dependencies: cli,
)

man_page = custom_target(
  output: 'wgprobe.1',
  command: [print_manual, 'man'],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

zsh_completion = custom_target(
  output: '_wgprobe',
  command: [print_manual, 'zsh'],
  capture: true,
  install: true,
  install_dir: get_option('datadir') / 'zsh/site-functions',
)

bash_cases = custom_target(output: 'cases.bash', command: [print_manual, 'bash'], capture: true)
bash_completion = custom_target(
  input: ['completion.bash', bash_cases],
  output: 'wgprobe',
  command: ['cat', '@INPUT@'],
  capture: true,
  install: true,
  install_dir: get_option('datadir') / 'bash-completion/completions',
)

run_target('update-docs', command: [find_program('update_docs.py'), print_manual])

manual = [man_page, zsh_completion, bash_completion]
