part = {
  'sources': files(
    'formats.c',
  ),
  'dependencies': [dependency('zlib', required: get_option('exr'))],
  'provides': ['.exr'],
}
