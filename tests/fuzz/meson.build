stand_ins = []
foreach name : [
  'catalog_list',
  'file_read',
  'file_write',
  'folder_prepare',
  'gnuplot_run',
  'gzopen64',
  'path_list_add',
  'watch_find_library',
]
  stand_ins += '-Wl,--wrap=' + name
endforeach

# scripts/fuzz sets this flag. Any other build replays the inputs in cases/.
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')

foreach name, sources : {
  'arguments': ['fuzz_arguments.c'],
  'recording': ['fuzz_recording.c'],
  'result': ['fuzz_result.c', 'documents.c'] + (fuzzing ? ['mutate_result.c'] : []),
  'trace': ['fuzz_trace.c'],
}
  program = executable(
    'fuzz_' + name,
    [sources, 'sandbox.c', fuzzing ? [] : 'replay.c'],
    link_args: [stand_ins, fuzzing ? '-fsanitize=fuzzer' : []],
    c_args: '-DRESULTS_FOLDER="@0@"'.format(meson.project_source_root() / 'results'),
    dependencies: cli,
  )
  if not fuzzing
    cases = meson.current_source_dir() / 'cases' / name
    test('replay_' + name, program, args: cases, protocol: 'tap', timeout: 300, suite: 'fuzz')
  endif
endforeach
