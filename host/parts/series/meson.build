part = {
  'sources': files(
    'paraview_index.c',
    'service.c',
  ),
  'provides': ['--every', 'numbered saves'],
}
