base_sources = files(
  'block.c', 'decimal.c', 'error.c', 'file.c', 'interrupt.c', 'layout.c', 'memory.c', 'messages.c', 'number.c',
  'path.c', 'process.c', 'text.c', 'watch.c', 'write_behind.c',
)
