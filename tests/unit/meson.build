cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

unit_tests = ['base', 'card', 'csv', 'file', 'osc', 'pictures', 'ply', 'points', 'preprocessor', 'reloading',
              'scanner', 'scene_file', 'snapshot']
unit_tests += ['picture_read', 'video_read'] + (jpeg.found() ? ['jpeg'] : [])
foreach name : unit_tests
  test(name, executable('test_' + name, 'test_' + name + '.c', 'support.c',
                        c_args: liblo.found() ? ['-DMOTES_OSC'] : [], dependencies: [core, cmocka],
                        build_by_default: false),
       timeout: 120)
endforeach
