part = {
  'sources': files(
    'log.c',
  ),
  'provides': [],
}
