part = {
  'sources': files(
    'series.c',
  ),
  'provides': [],
}
