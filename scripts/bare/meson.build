# The yardsticks for scripts/bench.d/bare.py, which builds them when it needs them.
if opencl.found()
  executable('bare-opencl', 'opencl.c', dependencies: opencl, build_by_default: false)
endif

if nvcc.found()
  custom_target(
    'bare-cuda',
    input: 'cuda.cu',
    output: 'bare-cuda',
    command: [
      nvcc, '-O2', '-arch=' + get_option('nvcc_arch'), '-Wno-deprecated-gpu-targets',
      '@INPUT@', '-o', '@OUTPUT@',
    ],
  )
endif
