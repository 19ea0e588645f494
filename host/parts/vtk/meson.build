part = {
  'sources': files(
    'formats.c',
    'xml.c',
  ),
  'provides': ['.vtp', '.vti'],
}
