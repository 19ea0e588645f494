part = {
  'sources': files(
    'batches.c',
    'columns.c',
    'lines.c',
    'points.c',
    'table.c',
    'values.c',
  ),
  'provides': [],
}
