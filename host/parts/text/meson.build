part = {
  'sources': files(
    'csv_cells.c',
    'csv_header.c',
    'csv_read.c',
    'csv_rows.c',
    'csv_write.c',
    'formats.c',
    'xyz.c',
  ),
  'needs': ['points'],
  'provides': ['.csv', '.xyz', '.txt', '.pts', '.tsv'],
}
