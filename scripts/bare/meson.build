# The yardsticks for scripts/bench.d/bare.py, which builds them when it needs them.
bare_programs = {'bare': ['opencl.c', 'cuda.cu'], 'bare-latency': ['latency.c', 'latency.cu']}

foreach name, source : bare_programs
  if opencl.found()
    executable(name + '-opencl', source[0], dependencies: opencl, build_by_default: false)
  endif

  if nvcc.found()
    custom_target(
      name + '-cuda',
      input: source[1],
      output: name + '-cuda',
      command: [
        nvcc, '-O2', '-arch=' + get_option('nvcc_arch'), '-Wno-deprecated-gpu-targets',
        '@INPUT@', '-o', '@OUTPUT@',
      ],
    )
  endif
endforeach

if nvcc.found()
  custom_target(
    'bare-occupancy',
    input: 'occupancy.cu',
    output: 'bare-occupancy',
    command: [
      nvcc, '-O2', '-arch=' + get_option('nvcc_arch'), '-Wno-deprecated-gpu-targets',
      '@INPUT@', '-o', '@OUTPUT@',
    ],
  )
endif
