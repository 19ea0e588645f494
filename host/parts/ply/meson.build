part = {
  'sources': files(
    'formats.c',
    'ply_read.c',
    'ply_write.c',
  ),
  'needs': ['points'],
  'provides': ['.ply'],
}
