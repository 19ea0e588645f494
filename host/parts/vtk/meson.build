part = {
  'sources': files(
    'vtk_write.c',
    'xml.c',
  ),
  'needs': ['points'],
  'provides': [],
}
