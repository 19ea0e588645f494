core_sources += files(
  'block.c',
  'heap.c',
  'interrupt.c',
  'messages.c',
  'new_file.c',
  'parts.c',
  'rows.c',
  'watch.c',
  'write_behind.c',
)
