core_sources += files(
  'camera.c',
  'compositor.c',
  'dots.c',
  'film.c',
  'raster.c',
  'renderer.c',
  'targets.c',
)
