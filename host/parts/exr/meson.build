part = {
  'sources': files(
    'exr_write.c',
  ),
  'dependencies': [dependency('zlib', required: get_option('exr'))],
  'provides': [],
}
