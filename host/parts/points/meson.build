part = {
  'sources': files(
    'columns.c',
    'lines.c',
    'reader.c',
    'records.c',
    'values.c',
  ),
  'provides': [],
}
