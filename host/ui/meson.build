core_sources += files(
  'actions.c',
  'editor.c',
  'input.c',
  'keys.c',
  'output.c',
  'queue.c',
  'screen.c',
)
