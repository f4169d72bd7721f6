project(
  'wgprobe',
  'c',
  version: '0.3.0',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'],
)

compiler = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DWGPROBE_VERSION="@0@"'.format(meson.project_version()),
  compiler.get_supported_arguments(
    '-Wcast-qual',
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wold-style-definition',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  # clang also warns of every NAN and INFINITY.
  compiler.get_id() == 'gcc' ? ['-Wdouble-promotion'] : [],
  language: 'c',
)

root = include_directories('.')
libm = compiler.find_library('m', required: false)
cjson = dependency('libcjson', version: '>=1.7.13', include_type: 'system')
# GCC's static C++ support library. Only its demangler is linked, so running needs no C++ runtime.
demangler = compiler.find_library('supc++')
opencl = dependency('OpenCL', required: get_option('opencl'), include_type: 'system')

# The scripts fetch the last one where no other is installed.
nvcc = find_program(
  'nvcc',
  '/usr/local/cuda/bin/nvcc',
  meson.project_source_root() / 'build-nvcc/bin/nvcc',
  required: get_option('cuda'),
)

if nvcc.found()
  # Toolkits keep cuda.h in different places, and nvcc knows its own.
  cuda_include = ''
  listing = run_command(nvcc, '-M', '-x', 'cu', '-include', 'cuda.h', '/dev/null', check: false)
  foreach path : listing.stdout().split()
    if path.endswith('/cuda.h')
      cuda_include = import('fs').parent(path)
    endif
  endforeach

  if cuda_include == ''
    problem = 'nvcc cannot compile with cuda.h: ' + listing.stderr()
    assert(not get_option('cuda').enabled(), problem)
    warning(problem)
    nvcc = dependency('', required: false)
  endif
  cuda_headers = declare_dependency(
    compile_args: cuda_include == '/usr/include' ? [] : ['-isystem', cuda_include],
  )
endif

subdir('tests/sanitize')
subdir('core')
subdir('backends')

# Each folder adds to these: its C files, its kernel files, and the text files to build in.
sources = []
kernels = []
assets = []
foreach folder : ['harness', 'report', 'probes', 'tune', 'cli']
  subdir(folder)
endforeach

# The kernel file with the name NAME becomes the ProgramSource NAME_program.
foreach kernel : kernels + {'name': 'conformance', 'file': files('tests/support/conformance.cl')}
  parts = [prelude, kernel['file']]

  # A kernel that launches kernels needs CUDA's device runtime linked in, which leaves no PTX.
  linking = kernel.get('launches_kernels', false) ? [
    '-rdc=true', '-dlink', '-lcudadevrt', '-Xfatbin', '-compress-all',
  ] : low_ptx

  if nvcc.found()
    parts += custom_target(
      input: parts,
      output: kernel['name'] + '.fatbin',
      command: [fatbin_command, linking],
    )
  endif

  program = custom_target(
    input: parts,
    output: kernel['name'] + '_program.c',
    command: [embed, '@OUTPUT@', kernel['name'], '@INPUT@'],
  )
  if kernel['name'] == 'conformance'
    conformance_program = program
  else
    sources += program
  endif
endforeach

fs = import('fs')
literals = []
foreach asset : assets
  literal = fs.read(asset).replace('\\', '\\\\').replace('"', '\\"').replace('?', '\\?')
  literals += '{"@0@", "@1@"}'.format(fs.name(asset), literal.replace('\n', '\\n'))
endforeach
sources += configure_file(
  input: 'report/assets.c.in',
  output: 'assets.c',
  configuration: {'assets': ', '.join(literals)},
)

threads = dependency('threads')
cli = declare_dependency(
  link_with: static_library(
    'wgprobe',
    sources,
    dependencies: [backends, threads, trace_libraries],
  ),
  dependencies: [backends, threads, trace_libraries, sanitizer_runtime],
)

wgprobe = executable(
  'wgprobe',
  'cli/main.c',
  dependencies: cli,
  link_depends: record_libraries,
  install: true,
  install_rpath: get_option('relocatable') ? '$ORIGIN/../lib' : '',
)
install_data('results/schema.json')
subdir('cli/manual')

subdir('scripts/bare')

cmocka = dependency('cmocka', required: get_option('tests'), include_type: 'system')
if cmocka.found()
  subdir('tests')
endif

summary({'OpenCL': opencl.found(), 'CUDA': nvcc.found()}, section: 'Backends', bool_yn: true)
