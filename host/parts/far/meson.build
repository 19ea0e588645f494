part = {
  'sources': files(
    'far.c',
    'feature.c',
  ),
  'provides': ['#pragma motes far', 'motes_far'],
}
