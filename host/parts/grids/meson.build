part = {
  'sources': files(
    'add_methods.c',
    'adds.c',
    'adds_reports.c',
    'code.c',
    'drawer.c',
    'figures.c',
    'grids.c',
    'order.c',
    'service.c',
    'setup.c',
    'spawn_cells.c',
    'specs.c',
  ),
  'provides': ['--load-grid', '--save-grid'],
}
