part = {
  'sources': files(
    'formats.c',
    'npy_read.c',
    'npy_write.c',
  ),
  'needs': ['points'],
  'provides': ['.npy'],
}
