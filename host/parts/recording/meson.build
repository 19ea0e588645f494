part = {
  'sources': files(
    'service.c',
    'soundtrack.c',
    'video_write.c',
  ),
  'needs': ['ffmpeg'],
  'provides': ['--record', '--fps', 'record'],
}
