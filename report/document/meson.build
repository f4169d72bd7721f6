sources += files(
  'document.c',
  'html.c',
  'markdown.c',
  'one_device.c',
  'report.c',
  'sentences.c',
  'several_devices.c',
)
assets += files('page.css')
