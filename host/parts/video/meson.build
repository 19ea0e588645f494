part = {
  'sources': files(
    'video_read.c',
    'video_scan.c',
  ),
  'needs': ['pictures', 'ffmpeg'],
  'provides': [],
}
