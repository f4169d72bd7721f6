sources += files(
  'catalog.c',
  'catalog_select.c',
  'device_worker.c',
  'run_header.c',
  'runner.c',
  'set_runner.c',
  'worker.c',
)
