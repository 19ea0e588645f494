part = {
  'sources': files(
    'service.c',
  ),
  'provides': ['`motes check`'],
}
