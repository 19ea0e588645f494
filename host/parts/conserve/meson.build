part = {
  'sources': files(
    'conserve.c',
  ),
  'provides': [],
}
