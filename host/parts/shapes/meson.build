part = {
  'sources': files(
    'drawer.c',
    'feature.c',
  ),
  'provides': ['motes_dot', 'motes_line', 'motes_triangle'],
}
