rtmidi = dependency('rtmidi', version: '>= 5', required: get_option('midi'), include_type: 'system')
part = {
  'sources': files(
    'midi.c',
    'service.c',
  ),
  'needs': ['score'],
  'dependencies': [rtmidi],
  'provides': ['--midi'],
}
