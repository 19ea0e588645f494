part = {
  'sources': files(
    'parameter_files.c',
    'picture.c',
    'picture_texture.c',
    'setup.c',
  ),
  'provides': ['sampler parameters'],
}
