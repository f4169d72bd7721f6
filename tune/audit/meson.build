sources += files(
  'answer.c',
  'audit.c',
  'figure.c',
  'launch_list.c',
  'listing.c',
  'model_match.c',
  'names.c',
  'notes.c',
  'print_json.c',
  'print_page.c',
  'read/chrome_events.c',
  'read/csv_cells.c',
  'read/csv_table.c',
  'read/ncu.c',
  'read/nsys.c',
  'read/number.c',
  'read/pytorch.c',
  'read/recorded.c',
  'read/rocprof.c',
  'read/source.c',
  'read/trace.c',
  'replays.c',
  'timeline.c',
  'verdict.c',
  'wording.c',
)
assets += files('audit-kernels.gp')

trace_libraries = [dependency('zlib', include_type: 'system')]
if get_option('static_parsers')
  trace_libraries += compiler.find_library('yajl_s')
  trace_libraries += compiler.find_library('csv', static: true)
else
  trace_libraries += [compiler.find_library('yajl'), compiler.find_library('csv')]
endif
