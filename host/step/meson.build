step_sources = files(
  'adds.c', 'adds_reports.c', 'births.c', 'build.c', 'cell_table.c', 'conserve.c', 'far.c', 'grid_order.c',
  'grids.c', 'lives.c', 'monitor.c', 'neighbours.c', 'resources.c', 'spawn.c', 'spawn_cells.c', 'stages.c',
  'world.c',
)
