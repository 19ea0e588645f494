part = {
  'sources': files(
    'ply_read.c',
    'ply_write.c',
  ),
  'needs': ['points'],
  'provides': [],
}
