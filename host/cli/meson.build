core_sources += files(
  'ending.c',
  'headless.c',
  'list.c',
  'pacer.c',
  'simulate.c',
  'window.c',
  'window_user.c',
)
