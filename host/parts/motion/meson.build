part = {
  'sources': files(
    'camera_path.c',
    'drawer.c',
    'feature.c',
    'marks.c',
  ),
  'provides': ['render.trails', 'render.aperture', 'render.focus', 'render.shutter'],
  'hints': ['motes_jump'],
}
