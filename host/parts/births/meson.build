part = {
  'sources': files(
    'births.c',
    'code.c',
    'lives.c',
  ),
  'provides': [],
}
