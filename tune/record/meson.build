sources += files('folder.c', 'kept.c', 'recording.c', 'watch.c')

# It runs inside programs that are not ours, so it links only the C library and is never
# instrumented. Its dlsym() ends in a call that must be compiled as a jump.
record_library = []
if opencl.found()
  record_library = shared_module(
    'wgprobe-record',
    files(
      'library/capture.c',
      'library/commands.c',
      'library/copies.c',
      'library/kernels.c',
      'library/launch.c',
      'library/loader.c',
      'library/memory.c',
      'library/queues.c',
      'library/recorder.c',
      'library/regions.c',
      'library/shapes.c',
    ),
    c_args: ['-O2', '-fno-sanitize=all'],
    link_args: ['-Wl,-Bsymbolic', '-Wl,--no-undefined'],
    include_directories: root,
    dependencies: [
      opencl.partial_dependency(compile_args: true, includes: true),
      dependency('threads'),
      compiler.find_library('dl', required: false),
    ],
    gnu_symbol_visibility: 'hidden',
    override_options: ['b_sanitize=none', 'b_coverage=false'],
    install: true,
    install_dir: 'lib/wgprobe',
  )
endif
