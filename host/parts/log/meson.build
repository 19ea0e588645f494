part = {
  'sources': files(
    'service.c',
  ),
  'needs': ['series'],
  'provides': ['--log'],
}
