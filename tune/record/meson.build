sources += files('folder.c', 'kept.c', 'recording.c', 'watch.c')

injected = {}
if opencl.found()
  injected += {
    'opencl': [
      ['capture', 'commands', 'copies', 'kernels', 'launch', 'loader', 'memory', 'queues', 'regions'],
      opencl.partial_dependency(compile_args: true, includes: true),
    ],
  }
endif
if nvcc.found()
  injected += {
    'cuda': [['activity', 'calls', 'capture', 'cubin', 'functions', 'loader', 'memories'], cuda_headers],
  }
endif

# These run inside programs that are not ours, so they link only the C library and are never
# instrumented or unloaded. OpenCL's dlsym() ends in a call that must be compiled as a jump.
injected_options = {
  'c_args': ['-O2', '-fno-sanitize=all'],
  'include_directories': root,
  'gnu_symbol_visibility': 'hidden',
  'override_options': ['b_sanitize=none', 'b_coverage=false'],
}
recorder = static_library(
  'recorder',
  files('library/devices.c', 'library/keeping.c', 'library/recorder.c', 'library/shapes.c'),
  pic: true,
  kwargs: injected_options,
)

record_libraries = []
foreach backend, parts : injected
  library_sources = []
  foreach name : parts[0]
    library_sources += files('library' / backend / name + '.c')
  endforeach

  record_libraries += shared_module(
    'wgprobe-record-' + backend,
    library_sources,
    link_whole: recorder,
    link_args: ['-Wl,-Bsymbolic', '-Wl,--no-undefined', '-Wl,-z,nodelete'],
    dependencies: [parts[1], dependency('threads'), compiler.find_library('dl', required: false)],
    install: true,
    install_dir: 'lib/wgprobe',
    kwargs: injected_options,
  )
endforeach
