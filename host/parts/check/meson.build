part = {
  'sources': files(
    'check.c',
  ),
  'provides': [],
}
