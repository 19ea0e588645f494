part = {
  'sources': files(
    'add_methods.c',
    'adds.c',
    'adds_reports.c',
    'code.c',
    'drawer.c',
    'feature.c',
    'figures.c',
    'grids.c',
    'light_passes.c',
    'order.c',
    'service.c',
    'setup.c',
    'spawn_cells.c',
    'specs.c',
  ),
  'provides': ['#pragma motes grid', '--load-grid', '--save-grid'],
}
