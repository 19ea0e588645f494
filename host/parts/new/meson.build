part = {
  'sources': files(
    'lone_shader.c',
    'new.c',
  ),
  'data': ['templates'],
  'provides': [],
}
