part = {
  'sources': files(
    'ffmpeg.c',
  ),
  'provides': [],
}
