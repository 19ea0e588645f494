part = {
  'sources': files(
    'recording.c',
    'soundtrack.c',
    'video_write.c',
  ),
  'needs': ['ffmpeg', 'series'],
  'provides': [],
}
