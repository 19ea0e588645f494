part = {
  'sources': files(
    'drawer.c',
    'feature.c',
    'shading.c',
    'side_view.c',
  ),
  'provides': ['render.look=solid', 'render.look=surface', 'render.occlusion', 'render.shadow', 'render.smoothing', 'render.clarity',
               'render.sun', 'motes_surface'],
}
