test_environment = environment(
  {
    'CMOCKA_MESSAGE_OUTPUT': 'TAP',
    'PYTHONDONTWRITEBYTECODE': '1',
    'WGPROBE_SOURCE': meson.project_source_root(),
    'WGPROBE_BUILD': meson.project_build_root(),
  },
)

support = static_library(
  'support',
  conformance_program,
  files(
    'support/made_series.c',
    'support/rig.c',
    'support/scratch.c',
    'support/simulated.c',
    'support/simulated_chips.c',
    'support/simulated_groups.c',
    'support/simulated_link.c',
    'support/simulated_memory.c',
    'support/simulated_schedule.c',
    'support/simulated_work.c',
    'support/testing.c',
  ),
  dependencies: [cli, cmocka],
)

test_needs = [wgprobe, manual]
subdir('drivers')
subdir('fuzz')

# Each folder adds its cmocka programs and its pytest files.
unit_tests = []
cli_tests = []
foreach folder : ['core', 'backends', 'harness', 'report', 'advise', 'audit', 'record', 'sweep', 'cli']
  subdir(folder)
endforeach
foreach name : probe_names
  subdir('probes' / name)
endforeach

# The occupancy model is checked against CUDA's own header.
unit_needs = [cli, cmocka, nvcc.found() ? cuda_headers : []]
foreach file : unit_tests
  program = executable(fs.stem(file), file, link_with: support, dependencies: unit_needs)
  # Judged by exit status: cmocka writes a skip as "not ok", which meson's TAP reader fails.
  test(fs.stem(file), program, env: test_environment, timeout: 300, suite: 'unit')
endforeach

pytest = find_program('pytest-3', 'pytest', required: get_option('tests'))
if pytest.found()
  foreach file : cli_tests
    test(
      'cli_' + fs.stem(file),
      pytest,
      args: ['-p', 'no:cacheprovider', '-p', 'no:terminal', file],
      env: test_environment,
      depends: test_needs,
      protocol: 'tap',
      timeout: 600,
      suite: 'cli',
    )
  endforeach
endif
