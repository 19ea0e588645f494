formats += {'text': ['csv xyz extxyz lammpstrj dump txt pts tsv',
                     files('text.c', 'csv_cells.c', 'csv_header.c', 'csv_read.c', 'csv_rows.c', 'csv_write.c',
                           'elements.c', 'grid.c', 'lammps.c', 'xyz.c'),
                     []]}
