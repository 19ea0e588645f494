part = {
  'sources': files(
    'drawer.c',
    'feature.c',
  ),
  'provides': ['#pragma motes post', 'motes_picture', 'motes_depth', 'motes_previous'],
}
