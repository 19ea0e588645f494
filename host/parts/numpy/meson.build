part = {
  'sources': files(
    'npy_read.c',
    'npy_write.c',
  ),
  'needs': ['points'],
  'provides': [],
}
