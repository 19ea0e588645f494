formats += {'text': ['csv xyz txt pts tsv',
                     files('text.c', 'csv_cells.c', 'csv_header.c', 'csv_read.c', 'csv_rows.c', 'csv_write.c', 'xyz.c'),
                     []]}
