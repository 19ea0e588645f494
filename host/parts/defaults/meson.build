part = {
  'sources': files(
    'feature.c',
    'setup.c',
  ),
  'provides': ['#pragma motes default'],
}
