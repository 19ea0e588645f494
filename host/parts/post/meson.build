part = {
  'sources': files(
    'drawer.c',
    'passes.c',
  ),
  'provides': [],
}
