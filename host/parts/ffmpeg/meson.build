part = {
  'sources': files(
    'ffmpeg.c',
    'sound_frames.c',
    'video_scan.c',
  ),
  'provides': [],
}
