prelude = files('prelude.cl')
embed = executable('embed', 'embed.c', native: true)

# all-major has PTX only for the newest chip, which leaves out a family below it that nvcc does not
# know. A Jetson Orin (sm_87) runs no other chip's machine code, and its driver is too old for PTX.
low_ptx = []
if get_option('nvcc_arch') == 'all-major'
  low_ptx += '-gencode=arch=compute_80,code=compute_80'
  if host_machine.cpu_family() == 'aarch64'
    low_ptx += '-gencode=arch=compute_87,code=sm_87'
  endif
endif

# What nvcc compiles for, in rising order, with 900 for sm_90.
cuda_architectures = []
if nvcc.found()
  steps = run_command(
    nvcc, '--dryrun', '-x', 'cu', '-fatbin', '-arch=' + get_option('nvcc_arch'), '/dev/null',
    check: true,
  ).stderr()
  cuda_architectures = steps.split('-D__CUDA_ARCH_LIST__=')[1].split()[0].split(',')
endif

# For a custom_target whose input is the prelude and a kernel file.
fatbin_command = [
  nvcc, '-x', 'cu', '-fatbin', '-arch=' + get_option('nvcc_arch'),
  '-Wno-deprecated-gpu-targets', get_option('werror') ? ['-Werror', 'all-warnings'] : [],
  '-include', '@INPUT0@', '@INPUT1@', '-o', '@OUTPUT@',
]

backend_sources = files(
  'backends.c',
  'device.c',
  'device_list.c',
  'device_set.c',
  'image.c',
  'mig.c',
  'nvml.c',
  'pci_link.c',
  'program.c',
  'queue.c',
)
backend_needs = [core, dependency('threads'), compiler.find_library('dl', required: false)]

if opencl.found()
  backend_sources += files(
    'opencl/backend.c',
    'opencl/device_set.c',
    'opencl/image.c',
    'opencl/launch.c',
    'opencl/list.c',
    'opencl/loader.c',
    'opencl/program.c',
    'opencl/status.c',
    'opencl/transfer.c',
  )
  backend_needs += opencl
endif

if nvcc.found()
  backend_sources += files(
    'cuda/backend.c',
    'cuda/compatibility.c',
    'cuda/driver.c',
    'cuda/launch.c',
    'cuda/list.c',
    'cuda/part.c',
    'cuda/program.c',
  )
  backend_needs += cuda_headers
endif

backends_library = static_library(
  'backends',
  backend_sources,
  c_args: [
    '-DHAVE_OPENCL=@0@'.format(opencl.found().to_int()),
    '-DHAVE_CUDA=@0@'.format(nvcc.found().to_int()),
    '-DCUDA_ARCHITECTURES=' + ','.join(cuda_architectures),
  ],
  dependencies: backend_needs,
)
backends = declare_dependency(link_with: backends_library, dependencies: core)
