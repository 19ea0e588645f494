part = {
  'sources': files(
    'format.c',
    'input.c',
    'service.c',
  ),
  'needs': ['samplers'],
  'provides': ['`motes check`'],
}
