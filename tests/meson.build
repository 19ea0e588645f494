cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# Each unit test, and the parts that it needs.
unit_tests = {
  'core/test_base': [],
  'core/test_card': [],
  'core/test_file': [],
  'core/test_preprocessor': [],
  'core/test_reloading': [],
  'core/test_scanner': [],
  'core/test_scene_file': [],
  'core/test_snapshot': [],
  'parts/text/test_csv': ['text'],
  'parts/osc/test_osc': ['osc'],
  'parts/recording/test_pictures': ['recording', 'series', 'vtk'],
  'parts/ply/test_ply': ['ply'],
  'parts/points/test_points': ['points'],
  'parts/pictures/test_picture_read': ['pictures'],
  'parts/video/test_video_read': ['video'],
}
if jpeg.found()
  unit_tests += {'parts/pictures/test_jpeg': ['pictures']}
endif

foreach path, needs : unit_tests
  can_build = true
  foreach name : needs
    can_build = can_build and name in built_parts
  endforeach
  if can_build
    test(fs.name(path), executable(fs.name(path), path + '.c', 'support/support.c',
                                   include_directories: 'support', dependencies: [host, cmocka],
                                   build_by_default: false),
         timeout: 120)
  endif
endforeach
