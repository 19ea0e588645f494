part = {
  'sources': files(
    'csv_cells.c',
    'csv_header.c',
    'csv_read.c',
    'csv_rows.c',
    'csv_write.c',
    'xyz.c',
  ),
  'needs': ['points'],
  'provides': [],
}
