part = {
  'sources': files(
    'drawer.c',
    'feature.c',
    'marks.c',
  ),
  'provides': ['motes_jump', 'render.trails', 'render.aperture', 'render.focus', 'render.shutter'],
}
