part = {
  'sources': files(
    'service.c',
    'video_write.c',
  ),
  'provides': ['--record', '--fps', 'record'],
}
