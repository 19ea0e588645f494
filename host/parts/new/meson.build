part = {
  'sources': files(
    'lone_shader.c',
    'service.c',
  ),
  'data': ['templates'],
  'provides': ['`motes new`'],
}
