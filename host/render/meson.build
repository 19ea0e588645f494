render_sources = files('camera.c', 'raster.c', 'renderer.c')
