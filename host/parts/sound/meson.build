fft = dependency('kissfft-float', required: get_option('sound'), include_type: 'system')
# The library is not linked, but loaded when it is needed.
fft_header = declare_dependency(
  dependencies: fft.partial_dependency(compile_args: true, includes: true),
  compile_args: '-DMOTES_FFT_LIBRARY="libkissfft-float.so.@0@"'.format(fft.version().split('.')[0]),
)
part = {
  'sources': files(
    'analysis.c',
    'base64.c',
    'feature.c',
    'hearing.c',
    'service.c',
    'setup.c',
    'sound.c',
    'sound_file.c',
  ),
  'needs': ['inputs'],
  'can_build': fft.found(),
  'dependencies': [fft_header],
  'provides': ['motes_sound', '--audio', 'hear', 'audio.source'],
}
