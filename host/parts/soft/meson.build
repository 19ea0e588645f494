part = {
  'sources': files('drawer.c'),
  'provides': ['render.look=soft'],
}
