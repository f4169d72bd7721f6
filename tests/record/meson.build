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

if nvcc.found() and compiler.has_header('cupti.h', dependencies: cuda_headers)
  test_needs += shared_module(
    'cupti_stand_in',
    'cupti_stand_in.c',
    link_args: '-Wl,-soname,libcuda.so.1',
    dependencies: [cuda_headers, compiler.find_library('dl', required: false)],
    override_options: ['b_sanitize=none'],
  )
  foreach factor : ['1', '2']
    test_needs += custom_target(
      input: 'stand_in_kernels.cu',
      output: 'stand_in_' + factor + '.cubin',
      command: [nvcc, '-cubin', '-arch=sm_80', '-DFACTOR=' + factor, '@INPUT@', '-o', '@OUTPUT@'],
    )
  endforeach
endif
cli_tests += files('test_record_cuda.py', 'test_record_nvidia.py', 'test_recording_format.py')
