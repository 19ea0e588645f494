part = {
  'sources': files(
    'shapes.c',
  ),
  'provides': [],
}
