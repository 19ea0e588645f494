render_sources = files(
  'camera.c', 'dots.c', 'drawn_grids.c', 'film.c', 'fused.c', 'grid_figures.c', 'layers.c', 'motion.c',
  'post.c', 'raster.c', 'renderer.c', 'shading.c', 'shapes.c', 'side_view.c',
)
