core_sources += files(
  'block.c',
  'environment.c',
  'fenced.c',
  'heap.c',
  'interrupt.c',
  'messages.c',
  'new_file.c',
  'parts.c',
  'rows.c',
  'watch.c',
  'write_behind.c',
)
