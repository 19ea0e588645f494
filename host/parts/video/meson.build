part = {
  'sources': files(
    'formats.c',
  ),
  'needs': ['ffmpeg'],
  'provides': ['.gif', '.mp4', '.mov', '.mkv', '.webm', '.avi'],
}
