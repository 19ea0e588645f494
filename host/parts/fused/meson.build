part = {
  'sources': files(
    'drawer.c',
  ),
  'provides': [],
}
