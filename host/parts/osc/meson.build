part = {
  'sources': files(
    'osc.c',
    'osc_commands.c',
    'service.c',
  ),
  'needs': ['score'],
  'dependencies': [dependency('liblo', required: get_option('osc'))],
  'provides': ['--osc'],
}
