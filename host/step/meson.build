step_sources = files(
  'adds.c', 'births.c', 'cell_table.c', 'build.c', 'far.c', 'grid_order.c', 'grids.c', 'lives.c', 'monitor.c',
  'neighbours.c', 'resources.c', 'spawn.c', 'spawn_cells.c', 'stages.c', 'world.c',
)
