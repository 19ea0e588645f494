part = {
  'sources': files(
    'format.c',
    'input.c',
    'service.c',
  ),
  'provides': ['`motes check`'],
}
