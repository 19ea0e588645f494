part = {
  'sources': files(
    'shading.c',
    'side_view.c',
  ),
  'provides': [],
}
