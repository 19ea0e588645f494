core_sources += files(
  'camera.c',
  'compositor.c',
  'dots.c',
  'drawer.c',
  'raster.c',
  'renderer.c',
  'stack.c',
  'targets.c',
)
