part = {
  'sources': files(
    'index.c',
    'service.c',
  ),
  'provides': ['--every', 'numbered saves'],
}
