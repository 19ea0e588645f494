core_sources += files(
  'camera.c',
  'dots.c',
  'film.c',
  'raster.c',
  'renderer.c',
  'targets.c',
)
