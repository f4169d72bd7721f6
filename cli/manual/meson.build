print_manual = executable(
  'print-manual',
  ['bash.c', 'completion.c', 'main.c', 'markdown.c', 'reference.c', 'roff.c', 'zsh.c'],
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

reference = custom_target(output: 'commands.md', command: [print_manual, 'markdown'], capture: true)
run_target('update-docs', command: ['cp', reference, meson.project_source_root() / 'docs'])

manual = [man_page, zsh_completion, bash_completion, reference]
