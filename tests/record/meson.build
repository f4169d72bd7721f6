# Like a user's program, these are not instrumented.
if opencl.found()
  foreach name, needs : {
    'linked': [opencl],
    'opened': [
      declare_dependency(compile_args: '-DOPENS_LOADER'),
      opencl.partial_dependency(compile_args: true, includes: true),
    ],
  }
    test_needs += executable(
      'program_' + name,
      'program.c',
      dependencies: [needs, threads, compiler.find_library('dl', required: false)],
      override_options: ['b_sanitize=none'],
    )
  endforeach
  test_needs += shared_module('next_symbol', 'next_symbol.c', override_options: ['b_sanitize=none'],
                              dependencies: compiler.find_library('dl', required: false))
  cli_tests += files('test_record.py', 'test_record_others.py', 'test_replay_recording.py', 'test_watching.py')
endif
cli_tests += files('test_recording_format.py')
