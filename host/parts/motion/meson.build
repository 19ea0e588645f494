part = {
  'sources': files(
    'drawer.c',
    'marks.c',
  ),
  'provides': ['render.trails', 'render.aperture', 'render.focus', 'render.shutter'],
}
