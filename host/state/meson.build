core_sources += files(
  'bulk.c',
  'device.c',
  'history.c',
  'living.c',
  'state.c',
  'statistics.c',
  'store.c',
)
