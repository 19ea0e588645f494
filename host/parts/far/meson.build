part = {
  'sources': files(
    'far.c',
  ),
  'provides': [],
}
