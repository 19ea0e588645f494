part = {
  'sources': files(
    'batches.c',
    'drawer.c',
    'feature.c',
    'order.c',
    'plan.c',
    'sampler_numbers.c',
    'tiles.c',
  ),
  'needs': ['samplers'],
  'provides': ['motes_dot', 'motes_line', 'motes_triangle', 'motes_sprite', 'motes_mesh'],
}
