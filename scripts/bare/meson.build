# The yardsticks for scripts/bench.d/bare.py, which builds them when it needs them.
if opencl.found()
  foreach name, source : {
    'bare-opencl': 'opencl.c',
    'bare-latency-opencl': 'latency.c',
    'misfits-opencl': 'misfits.c',
  }
    executable(name, source, dependencies: [opencl, libm], build_by_default: false)
  endforeach
endif

if nvcc.found()
  bare_cuda = {
    'bare-cuda': 'cuda.cu',
    'bare-group-cuda': 'group.cu',
    'bare-latency-cuda': 'latency.cu',
    'bare-occupancy': 'occupancy.cu',
    'misfits-cuda': 'misfits.cu',
  }
  foreach name, source : bare_cuda
    custom_target(
      name,
      input: source,
      output: name,
      command: [
        nvcc, '-O2', '-arch=' + get_option('nvcc_arch'), '-Wno-deprecated-gpu-targets',
        '@INPUT@', '-o', '@OUTPUT@',
      ],
    )
  endforeach
endif
