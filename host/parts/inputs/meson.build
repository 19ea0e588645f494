part = {
  'sources': files(
    'input.c',
    'remote.c',
    'service.c',
  ),
  'needs': ['score'],
  'provides': ['--input', '--midi', '--osc'],
}
