fft = dependency('kissfft-float', required: get_option('sound'), include_type: 'system')
part = {
  'sources': files(
    'analysis.c',
    'base64.c',
    'devices.c',
    'feature.c',
    'hearing.c',
    'service.c',
    'setup.c',
    'sound.c',
    'sound_file.c',
  ),
  'needs': ['ffmpeg', 'score'],
  'dependencies': [fft],
  'provides': ['motes_sound', '--audio', 'hear', 'audio.source'],
}
