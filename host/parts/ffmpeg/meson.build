part = {
  'sources': files(
    'ffmpeg.c',
    'video_scan.c',
  ),
  'provides': [],
}
