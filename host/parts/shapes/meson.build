part = {
  'sources': files(
    'drawer.c',
    'feature.c',
    'order.c',
    'sampler_numbers.c',
  ),
  'needs': ['samplers'],
  'provides': ['motes_dot', 'motes_line', 'motes_triangle', 'motes_sprite', 'motes_mesh'],
}
