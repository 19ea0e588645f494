control_sources = files(
  'controllers.c', 'listener.c', 'score_commands.c',
  'actions.c', 'call.c', 'commands.c', 'controls.c', 'journal.c', 'replay.c', 'take_files.c', 'command_words.c',
  'progress.c', 'queries.c',
  'remote.c', 'reply.c', 'throttle.c',
)

fft = dependency('kissfft-float', required: get_option('sound'), include_type: 'system')
control_sources += fft.found() ? files('sound/analysis.c', 'sound/base64.c', 'sound/devices.c',
                                       'sound/sound.c') : files('no_sound.c')
rtmidi = dependency('rtmidi', version: '>= 5', required: get_option('midi'), include_type: 'system')
control_sources += files(rtmidi.found() ? 'midi/midi.c' : 'no_midi.c')
control_dependencies = [fft, rtmidi]
