part = {
  'sources': files(
    'drawer.c',
    'service.c',
  ),
  'provides': [],
}
