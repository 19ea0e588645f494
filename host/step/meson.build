core_sources += files(
  'build.c',
  'cell_table.c',
  'hook_rows.c',
  'monitor.c',
  'neighbours.c',
  'resources.c',
  'spawn.c',
  'stages.c',
  'tables.c',
  'world.c',
)
