part = {
  'sources': files(
    'feature.c',
  ),
  'provides': ['#pragma motes conserve'],
}
