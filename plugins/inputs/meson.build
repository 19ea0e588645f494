# For each input: its sources, and the libraries that it needs.
inputs = {'microphone': [files('microphone/microphone.c'), sdl]}

frames = declare_dependency(sources: files('frames/reader.c', 'frames/y4m.c'), include_directories: '.',
                            dependencies: dependency('threads'))
inputs += {'camera': [files('camera/camera.c'), frames], 'pipe': [files('pipe/pipe.c'), frames]}

liblo = dependency('liblo', required: get_option('osc'))
if liblo.found()
  osc_parts = declare_dependency(sources: files('osc/osc.c', 'osc/osc_commands.c'), include_directories: '.',
                                 dependencies: liblo)
  inputs += {'osc': [files('osc/input.c'), osc_parts]}
else
  left_out_plugins += {'the input osc': 'osc'}
endif

rtmidi = dependency('rtmidi', version: '>= 5', required: get_option('midi'), include_type: 'system')
jack = dependency('jack', required: get_option('midi'), include_type: 'system')
if rtmidi.found() and jack.found()
  inputs += {'midi': [files('midi/midi.c', 'midi/ports.c'), [rtmidi, jack, dependency('threads')]]}
else
  left_out_plugins += {'the input midi': 'midi'}
endif

foreach name, input : inputs
  bundled_plugins += shared_module(name, input[0], name_prefix: '', dependencies: [lib, motes_plugin, input[1]],
                                   gnu_symbol_visibility: 'hidden', install: true,
                                   install_dir: plugin_dir / 'inputs')
endforeach
