part = {
  'sources': files(
    'drawer.c',
  ),
  'provides': ['render.renderer=points'],
}
