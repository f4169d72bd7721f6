# Drivers for the tests alone. tests/support/bad_drivers.py loads them.
if opencl.found()
  test_needs += shared_module(
    'faulty_opencl',
    ['fault.c', 'faulty_platform.c', 'faulty_work.c', 'mig_node.c'],
    include_directories: root,
    dependencies: [
      opencl.partial_dependency(compile_args: true, includes: true),
      compiler.find_library('dl', required: false),
    ],
    gnu_symbol_visibility: 'hidden',
    # The loader, which is loaded first, exports the same name.
    link_args: '-Wl,-Bsymbolic',
    # Recorded programs load it too, and they have no sanitizer's runtime.
    override_options: ['b_sanitize=none'],
  )
endif

if nvcc.found()
  foreach name, age : {'current': 0, 'old': 1, 'ancient': 2}
    test_needs += shared_module(
      'cuda_' + name,
      ['fault.c', 'cuda_stand_in.c', 'mig_node.c'],
      include_directories: root,
      c_args: ['-DAGE=@0@'.format(age), '-DBUILT_ARCHITECTURE=' + cuda_architectures[0]],
      link_args: '-Wl,-soname,libcuda.so.1',
      dependencies: cuda_headers,
    )
  endforeach
endif

test_needs += shared_module(
  'nvml',
  ['fault.c', 'mig_node.c', 'nvml_stand_in.c'],
  include_directories: root,
)
